#include "isobit/reactor/drift/face_flows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "isobit/flow/flow.hpp"
#include "isobit/formula/grid_formula.hpp"
#include "isobit/reactor/drift/cascade.hpp"
#include "isobit/reactor/drift/effort.hpp"
#include "isobit/reactor/drift/fuel_flow.hpp"
#include "isobit/reactor/drift/mixer.hpp"

namespace isobit::reactor::drift {
namespace {

bool is_unsteady(const flow::Velocity& velocity) {
  if (velocity.stream_function && velocity.stream_function->uses(kTimeVariable)) return true;
  return std::ranges::any_of(velocity.components, [](const auto& component) {
    const auto* formula = std::get_if<Formula>(&component);
    return formula != nullptr ? formula->uses(kTimeVariable)
                              : std::get<flow::FileComponent>(component).times.size() > 1;
  });
}

// All ranks read a file together, so one without cells takes a neighbour's layer.
flow::Mesh cells_of_slab(const Mesh& mesh, const Slab& slab) {
  flow::Mesh cells;
  for (int axis = 0; axis < 3; ++axis) cells.edges[axis] = mesh.axis(axis).edges;
  return cells.cut(mesh.layer_axis(),
                   {std::min(slab.first, slab.total - 1), std::max(slab.count, 1), slab.total});
}

}  // namespace

FaceFlows::FaceFlows(const Passage& passage, const FuelFlow& flow, const Mesh& mesh)
    : passage_(passage),
      flow_(flow),
      geometry_(mesh.model().geometry),
      changes_with_time_(flow.velocity && is_unsteady(*flow.velocity)) {
  const Box& box = passage.box();
  if (flow.velocity) {
    velocities_ = std::make_unique<flow::Flow>(passage.device(), *flow.velocity,
                                               cells_of_slab(mesh, box.slab), flow.last_time, true);
  }
  for (int n = 0; n < box.axes; ++n) flows_[Box::axis(n)] = box.face_field(passage.device());
  set_time(0);
}

FaceFlows::~FaceFlows() = default;

Couplings FaceFlows::couplings() const {
  Couplings couplings{.sign = -1};
  for (int axis = 0; axis < 3; ++axis)
    couplings.upward[axis] = couplings.downward[axis] = flows_[axis].data();
  return couplings;
}

void FaceFlows::set_time(double time) {
  Faces conductances;
  const Sums<2> energies = sample(time, conductances);
  if (!changes_with_time_) velocities_.reset();
  const double given = energies[0] + energies[1];
  if (!(given < 1e60)) {
    throw InputError(flow_.location,
                     "flow: the velocity is not finite everywhere in the fuel; check its "
                     "formulas, on the walls too");
  }
  correction_ = given > 0 ? std::sqrt((energies[1] + project(conductances)) / given) : 0;
  if (correction_ > flow_.max_correction) refuse(time, energies[1] > 1e-9 * given);
}

Sums<2> FaceFlows::sample(double time, Faces& conductances) {
  const Device& device = passage_.device();
  const Box& box = passage_.box();
  const Buffer<double> channels(device, flow_.channels);
  Sums<2> energies;
  for (int n = 0; n < box.axes; ++n) conductances[Box::axis(n)] = box.face_field(device);
  for (int model_axis = 0; model_axis < geometry_.dimensions(); ++model_axis) {
    const int axis = passage_.axis_for(model_axis);
    SampleFlow kernel{.passage = passage_.view(),
                      .axis = axis,
                      .flows = flows_[axis].data(),
                      .conductances = conductances[axis].data()};
    if (flow_.velocity) {
      flow::TimeField* field = velocities_->along(model_axis);
      if (field != nullptr) kernel.velocity = field->over(flow::Period::at(std::min(time, flow_.last_time)));
      kernel.stokes = geometry_.radial() && flow_.velocity->stream_function;
      kernel.allows_gaps = flow_.velocity->allows_mask && std::holds_alternative<flow::FileComponent>(
                                                              flow_.velocity->components[model_axis]);
    } else if (model_axis == geometry_.dimensions() - 1) {
      kernel.channels = channels.data();
    }
    energies = energies + box.total(device, kernel);
    flows_[axis].exchange_halos(false);
    conductances[axis].exchange_halos(false);
  }
  return energies;
}

// Of all flows that keep their volume, the one nearest in kinetic energy differs by the gradient of a
// potential.
double FaceFlows::project(const Faces& conductances) {
  const Device& device = passage_.device();
  const Box& box = passage_.box();
  Field<double> potential = box.cell_field<double>(device, 1);
  Projection projection{.passage = passage_.view(), .potential = potential.data()};
  Couplings couplings{.sign = 1};
  for (int axis = 0; axis < 3; ++axis) {
    projection.flows[axis] = flows_[axis].data();
    projection.conductances[axis] = couplings.upward[axis] = couplings.downward[axis] =
        conductances[axis].data();
  }
  // Flows are held in single precision, which rounds them by up to this share.
  constexpr double kRounding = 0x1p-24;
  const Sums<2> given = box.total(device, FindDivergence{projection});
  if (given[0] <= kRounding * given[1]) return 0;
  const double unit = given[1] / static_cast<double>(box.cells());
  Cascade cascade(device, box, passage_.lengths(), couplings, box.cell_field<float>(device, 1));
  cascade.set_terms({.passes = 12});
  Mixer mixer(device, box);
  for (Effort effort;;) {
    const Sums<2> sums = box.total(device, FindDivergence{projection, 1 / unit, cascade.residuals()});
    if (sums[0] <= 0.01 * kRounding * sums[1]) break;
    if (effort.is_spent() || !std::isfinite(sums[0])) {
      throw RunError(
          "the flow could not be made to keep its volume; give one that does, such as that of a "
          "stream function");
    }
    if (effort.rises_at(sums[0])) mixer.restart();
    mixer.step(cascade.solve(effort.factor()), unit, potential);
  }
  const double energy = box.total(device, ApplyProjection{projection});
  for (int n = 0; n < box.axes; ++n) flows_[Box::axis(n)].exchange_halos(false);
  return energy;
}

void FaceFlows::refuse(double time, bool leaks) const {
  std::vector<std::string> solids;
  for (int material = 0; material < std::ssize(flow_.fractions); ++material) {
    if (flow_.fractions[material] == 0 && std::ranges::count(geometry_.materials, material) > 0)
      solids.push_back(flow_.material_names[material]);
  }
  std::string advice;
  if (leaks) advice = "name the faces that it may cross in flow.open, ";
  if (leaks && !solids.empty())
    advice += fmt::format("add to flow.fluid any of {} that is no solid, ", fmt::join(solids, ", "));
  throw InputError(
      flow_.location,
      fmt::format("flow: it {}{}, and mending that would change it by {:.3g} %, where flow.max_correction "
                  "allows {:.3g} %; check the velocity, {}or raise that limit",
                  leaks ? "leaks through a wall" : "does not keep its volume",
                  time > 0 ? fmt::format(" at {:.6g} s", time) : "", 100 * correction_,
                  100 * flow_.max_correction, advice));
}

}  // namespace isobit::reactor::drift
