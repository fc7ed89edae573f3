#include "isobit/reactor/drift/cascade.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "isobit/compute/launch.hpp"

namespace isobit::reactor::drift {
namespace {

float first_value(const Field<float>& field) {
  float value = 0;
  field.download({&value, 1});
  return value;
}

}  // namespace

Cascade::Cascade(const Device& device, const Box& box, const std::array<double, 3>& lengths,
                 const Couplings& couplings, Field<float> capacities) {
  Level& finest = add_level(device, box);
  finest.couplings = couplings;
  finest.capacities = std::move(capacities);
  do {
    coarsen(lengths, couplings.sign > 0);
  } while (levels_.back().box.cells() > 1);
  for (Level& level : levels_)
    launch(level.device, level.box.extent(), SumOutflows{level.box, level.couplings, level.outflows.data()});
  capacity_ = first_value(levels_.back().capacities);
  outflow_ = first_value(levels_.back().outflows);
}

Cascade::Level& Cascade::add_level(const Device& device, const Box& box) {
  return levels_.emplace_back(Level{.device = device,
                                    .box = box,
                                    .outflows = box.cell_field<float>(device),
                                    .inverses = box.cell_field<float>(device),
                                    .residuals = box.cell_field<float>(device, 1),
                                    .values = box.cell_field<float>(device, 1),
                                    .next = box.cell_field<float>(device, 1)});
}

// Cells that are much longer than the shortest wait, since relaxing leaves the error rough along their axis.
void Cascade::coarsen(const std::array<double, 3>& lengths, bool conducts) {
  Level& fine = levels_.back();
  const int* size = fine.box.size;
  double shortest = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] > 1) shortest = std::min(shortest, lengths[axis] / size[axis]);
  }
  Joining joining{.fine = fine.box};
  std::array<int, 3> joined{};
  for (int axis = 0; axis < 3; ++axis) {
    joining.shift[axis] = size[axis] > 1 && lengths[axis] / size[axis] <= 1.55 * shortest ? 1 : 0;
    joined[axis] = pieces(size[axis], 1 << joining.shift[axis]);
  }
  std::vector<int> parents(size[2]);
  for (int layer = 0; layer < size[2]; ++layer) parents[layer] = layer >> joining.shift[2];
  CoarseShare share(fine.device, fine.box.slab, parents, std::int64_t{joined[0]} * joined[1] * joined[2] / 4);
  joining.coarse = Box::of(joined[0], joined[1], share.held(), fine.box.axes);
  joining.first = share.made().first;

  Level& coarse = add_level(share.device(), joining.coarse);
  coarse.joining = joining;
  coarse.share = std::make_unique<CoarseShare>(std::move(share));
  coarse.capacities = coarse.box.cell_field<float>(coarse.device, 1);
  coarse.couplings.sign = 1;
  join_cells(fine, coarse, &Level::capacities);
  for (int n = 0; n < fine.box.axes; ++n) {
    const int axis = Box::axis(n);
    join_faces(fine, coarse, axis, conducts && joining.shift[axis] == 1 ? 0.5F : 1);
  }
}

void Cascade::join_faces(const Level& fine, Level& coarse, int axis, float weight) {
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

void Cascade::join_cells(Level& fine, Level& coarse, Field<float> Level::* member) {
  const CoarseShare& share = *coarse.share;
  float* sums = (coarse.*member).data();
  (fine.*member).exchange_halos(false);
  launch(coarse.device, {coarse.box.size[0], coarse.box.size[1], share.made().count},
         JoinCells{coarse.joining, (fine.*member).data(), sums});
  share.gather(sums, coarse.box.stride[2]);
}

void Cascade::set_terms(const Terms& terms) {
  terms_ = terms;
  for (Level& level : levels_) {
    launch(level.device, level.box.extent(),
           InvertDiagonal{level.box, level.capacities.data(), level.outflows.data(),
                          static_cast<float>(terms.removal), static_cast<float>(terms.speed),
                          level.inverses.data()});
  }
}

const float* Cascade::solve(int effort) {
  for (std::size_t depth = 1; depth < levels_.size(); ++depth)
    join_cells(levels_[depth - 1], levels_[depth], &Level::residuals);
  const float outside = solve_coarsest();
  for (std::size_t depth = levels_.size() - 1; depth > 0; --depth) {
    Level& coarse = levels_[depth];
    Level& fine = levels_[depth - 1];
    coarse.values.exchange_halos(false);
    launch(fine.device, fine.box.extent(),
           Inherit{coarse.joining, coarse.values.data(), fine.inverses.data(), fine.values.data()});
    relax(fine, outside, effort);
  }
  return levels_.front().values.data();
}

// Returns the value that comes back into the box.
float Cascade::solve_coarsest() {
  Level& level = levels_.back();
  const double diagonal = terms_.removal * capacity_ + (1 - terms_.recycled) * terms_.speed * outflow_;
  const auto value = static_cast<float>(diagonal > 0 ? first_value(level.residuals) / diagonal : 0);
  level.values.upload({&value, 1});
  return static_cast<float>(terms_.recycled) * value;
}

void Cascade::relax(Level& level, float outside, int effort) const {
  const Box& box = level.box;
  const auto pass = [&]<int kAxes>() {
    launch(level.device, box.extent(),
           Relax<kAxes>{box, level.couplings, level.residuals.data(), level.inverses.data(),
                        level.values.data(), level.next.data(), static_cast<float>(terms_.speed), outside});
  };
  // Coarse cells blur the streamlines, so further passes over them only pay under a fine mesh.
  const int* finest = levels_.front().box.size;
  const int coarse_passes = std::max({120, finest[0], finest[1], finest[2]}) / 10;
  const int most = &level == &levels_.front() ? terms_.passes : std::min(terms_.passes, coarse_passes);
  const int passes = effort * std::min(most, 4 + box.size[0] + box.size[1] + box.size[2]);
  for (int count = 0; count < passes; ++count) {
    level.values.exchange_halos(false);
    box.axes == 2 ? pass.operator()<2>() : pass.operator()<3>();
    std::swap(level.values, level.next);
  }
}

}  // namespace isobit::reactor::drift
