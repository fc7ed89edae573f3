#include "isobit/reactor/nodal/nodal.hpp"

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/nodal/nodal_kernels.hpp"
#include "isobit/reactor/nodal/triangle_kernels.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"

namespace isobit::reactor {

Nodal::Nodal(const Mesh& mesh, Level& level, double source_scale)
    : level_(level),
      uncoupled_(uncoupled_rows(level.device(), mesh, source_scale)),
      shape_(NodalShape::of(mesh.sides())),
      leakages_(level.make_field(shape_.leakages() * level.shape().groups)),
      transverse_(level.make_field(shape_.transverse() * level.shape().groups)),
      surfaces_(level.make_field(shape_.surfaces() * level.shape().groups)),
      outflows_(level.make_field(shape_.surfaces() * level.shape().groups)) {
  find_responses(mesh);
  launch(level_.device(), level_.extent(), SpreadRows{view()});
}

void Nodal::find_responses(const Mesh& mesh) {
  responses_ = std::make_unique<Responses>(mesh);
  nodes_ = Buffer<Node>(level_.device(), responses_->nodes());
  node_matrices_ = Buffer<double>(level_.device(), responses_->node_matrices().size());
  face_matrices_ = Buffer<double>(level_.device(), responses_->face_matrices().size());
}

void Nodal::follow(const Mesh& mesh, bool same_kinds, double source_scale) {
  uncoupled_ = uncoupled_rows(level_.device(), mesh, source_scale);
  if (!same_kinds) find_responses(mesh);
  evaluated_lambda_ = 0;
}

NodalView Nodal::view() {
  return {level_.view(), uncoupled_.view(), nodes_.data(),      node_matrices_.data(), face_matrices_.data(),
          shape_,        leakages_.data(),  transverse_.data(), surfaces_.data(),      outflows_.data()};
}

void Nodal::update_rows(double lambda) {
  const Device& device = level_.device();
  if (lambda != evaluated_lambda_) {
    responses_->evaluate(device.host(), lambda);
    node_matrices_.upload(responses_->node_matrices());
    face_matrices_.upload(responses_->face_matrices());
    evaluated_lambda_ = lambda;
  }
  with_groups(level_.shape().groups, [&](auto groups) {
    launch(device, level_.extent(), TransverseLeakage<groups>{view(), lambda});
    level_.exchange_halos(transverse_);
    launch(device, level_.extent(), SurfaceFlux<groups>{view()});
    // The tilts of a triangle's sides depend on each other. A second pass saves a third of the iterations.
    for (int pass = 0; pass < 2 && shape_.tilts > 0; ++pass) {
      launch(device, level_.extent(), TriangleFlux<groups>{view()});
      launch(device, level_.extent(), TiltCurrent<groups>{view()});
    }
    level_.exchange_halos(surfaces_);
    launch(device, level_.extent(), Couple<groups>{view(), own_reactions_});
  });
}

void Nodal::update_leakages() {
  with_groups(level_.shape().groups,
              [&](auto groups) { launch(level_.device(), level_.extent(), ChannelLeakage<groups>{view()}); });
}

double Nodal::escape() { return sum_layers(level_.device(), level_.extent(), Escape{view()}); }

}  // namespace isobit::reactor
