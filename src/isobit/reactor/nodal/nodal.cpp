#include "isobit/reactor/nodal/nodal.hpp"

#include "isobit/reactor/nodal/nodal_kernels.hpp"
#include "isobit/reactor/nodal/triangle_kernels.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"
#include "isobit/reactor/solve/launch_cells.hpp"
namespace isobit::reactor {

template <template <int> class Kernel, class... Arguments>
void Nodal::for_each_node(Arguments... arguments) {
  constexpr int kWeight = 2;
  const int count = level_.shape().groups;
  with_groups(count, [&](auto groups) {
    launch_cells(level_.device(), level_.extent(), count, Kernel<groups>{view(), arguments...}, kWeight);
  });
}

Nodal::Nodal(const Mesh& mesh, Level& level, double source_scale)
    : level_(level),
      uncoupled_(uncoupled_rows(level.device(), mesh, source_scale)),
      table_(level.device(), mesh),
      shape_(NodalShape::of(mesh.sides())),
      leakages_(level.make_field(shape_.leakages() * level.shape().groups)),
      shared_(level.make_field(shape_.shared() * level.shape().groups)),
      surfaces_(level.make_field(shape_.surfaces() * level.shape().groups)) {
  for_each_node<SpreadRows>();
}

void Nodal::follow(const Mesh& mesh, bool same_kinds, double source_scale) {
  uncoupled_ = uncoupled_rows(level_.device(), mesh, source_scale);
  table_.follow(same_kinds);
}

NodalView Nodal::view() {
  return {level_.view(),  uncoupled_.view(), table_.nodes(), table_.responses(),
          table_.faces(), table_.excesses(), shape_,         leakages_.data(),
          shared_.data(), surfaces_.data()};
}

// Only what lies along the stack is read across layers, and that comes first in each cell.
void Nodal::exchange_axial(Field<double>& field, std::size_t per_group) const {
  const Stripe axial =
      Stripe::of<double>(field.layer_size() / level_.extent().x, 0, per_group * level_.shape().groups);
  level_.exchange_halos(field, [&](int) { return axial; });
}

double Nodal::update_rows(double lambda, double allowed) {
  const double error = table_.update(lambda, allowed);
  for_each_node<TransverseLeakage>(lambda);
  exchange_axial(shared_, 1);
  for_each_node<SurfaceFlux>();
  // The tilts of a triangle's sides depend on each other. A second pass saves a third of the iterations.
  for (int pass = 0; pass < 2 && shape_.tilts > 0; ++pass) {
    for_each_node<TriangleFlux>();
    for_each_node<TiltCurrent>();
  }
  exchange_axial(surfaces_, kAxialSides);
  for_each_node<Couple>(own_reactions_);
  return error;
}

void Nodal::update_leakages() { for_each_node<ChannelLeakage>(); }

double Nodal::escape() { return sum_layers(level_.device(), level_.extent(), Escape{view()}); }

}  // namespace isobit::reactor
