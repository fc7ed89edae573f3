#include "isobit/reactor/drift/tier.hpp"

#include <utility>
#include <vector>

#include "isobit/compute/launch.hpp"

namespace isobit::reactor::drift {
namespace {

void join_faces(const Tier& fine, Tier& coarse, int axis, float weight) {
  const Box& box = coarse.box;
  Field<float>& upward = coarse.upward[axis] = box.face_field(coarse.device);
  Field<float>& downward = coarse.downward[axis] = box.face_field(coarse.device);
  const Slab& made = coarse.share->made();
  const Slab faces = Box::with_lid(made);
  const Extent extent{box.size[0] + (axis == 0 ? 1 : 0), box.size[1] + (axis == 1 ? 1 : 0),
                      axis == 2 ? faces.count : made.count};
  launch(coarse.device, extent,
         JoinFaces{coarse.joining, fine.couplings, axis, weight, upward.data(), downward.data()});
  for (Field<float>* field : {&upward, &downward}) {
    if (coarse.device.ranks().count() < fine.device.ranks().count()) {
      LayerMoves(fine.device.ranks(), faces, 0, faces.total, false)
          .run(coarse.device, field->data() + faces.first * box.stride[2], field->data(),
               box.stride[2] * sizeof(float));
    }
    field->exchange_halos(false);
  }
  coarse.couplings.upward[axis] = upward.data();
  coarse.couplings.downward[axis] = downward.data();
}

// Launches a kernel that is made of a pass from `values` to `next`.
template <template <int> class Kernel>
void launch_pass(Tier& tier, float outside) {
  tier.values.exchange_halos(false);
  const auto pass = [&]<int kAxes>() {
    launch(tier.device, tier.box.extent(),
           Kernel<kAxes>{Relax<kAxes>{tier.box, tier.couplings, tier.residuals.data(), tier.inverses.data(),
                                      tier.values.data(), tier.next.data(), tier.speed, outside}});
  };
  tier.box.axes == 2 ? pass.template operator()<2>() : pass.template operator()<3>();
}

}  // namespace

Tier Tier::joined(const std::array<int, 3>& shift, bool conducts) {
  std::array<int, 3> size{};
  for (int axis = 0; axis < 3; ++axis) size[axis] = pieces(box.size[axis], 1 << shift[axis]);
  std::vector<int> parents(box.size[2]);
  for (int layer = 0; layer < box.size[2]; ++layer) parents[layer] = layer >> shift[2];
  auto part =
      std::make_unique<CoarseShare>(device, box.slab, parents, std::int64_t{size[0]} * size[1] * size[2] / 4);

  Tier coarse{.device = part->device(),
              .box = Box::of(size[0], size[1], part->held(), box.axes),
              .couplings = {.sign = 1}};
  coarse.joining = {box, coarse.box, {shift[0], shift[1], shift[2]}, part->made().first};
  coarse.share = std::move(part);
  coarse.capacities = coarse.box.cell_field<float>(coarse.device, 1);
  coarse.collect(capacities, coarse.capacities);
  for (int n = 0; n < box.axes; ++n) {
    const int axis = Box::axis(n);
    join_faces(*this, coarse, axis, conducts && shift[axis] == 1 ? 0.5F : 1);
  }
  return coarse;
}

void Tier::collect(Field<float>& fine, Field<float>& sums) const {
  if (joining.shift[2] == 1) fine.exchange_halos(false);
  launch(device, {box.size[0], box.size[1], share->made().count},
         JoinCells{joining, fine.data(), sums.data()});
  share->gather(sums.data(), box.stride[2]);
}

void Tier::equip() {
  outflows = box.cell_field<float>(device);
  inverses = box.cell_field<float>(device);
  values = box.cell_field<float>(device, 1);
  next = box.cell_field<float>(device, 1);
  launch(device, box.extent(), SumOutflows{box, couplings, outflows.data()});
}

void Tier::set_terms(float removal, float flow_speed) {
  speed = flow_speed;
  launch(device, box.extent(),
         InvertDiagonal{box, capacities.data(), outflows.data(), removal, speed, inverses.data()});
}

void Tier::inherit(Tier& coarse, bool adds) {
  if (coarse.joining.shift[2] == 1) coarse.values.exchange_halos(false);
  launch(device, box.extent(),
         Inherit{coarse.joining, coarse.values.data(), inverses.data(), values.data(), adds});
}

void Tier::relax(float outside, int passes) {
  for (int count = 0; count < passes; ++count) {
    launch_pass<Relax>(*this, outside);
    std::swap(values, next);
  }
}

Field<float>& Tier::find_lack(float outside) {
  launch_pass<FindLack>(*this, outside);
  return next;
}

}  // namespace isobit::reactor::drift
