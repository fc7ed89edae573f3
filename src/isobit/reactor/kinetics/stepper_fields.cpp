// How users see and change a Stepper's fields.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "isobit/reactor/kinetics/stepper.hpp"
#include "isobit/reactor/study/coordinates.hpp"

namespace isobit::reactor {

std::vector<Stepper::Shown> Stepper::shown() {
  const Model& model = origin_.mesh.model();
  const std::string mean = "mean over each cell";
  const Dimension group{"group", model.groups};
  const Dimension family{"family", std::ssize(model.decay)};
  const double unit = origin_.unit;
  std::vector<Shown> fields{
      {{"flux", {}, "cm-2 s-1", mean}, "flux_snapshots", &fluxes_, &past_flux_, group, {unit}},
      {{"power_density", {}, "W cm-3", mean}, "power_snapshots", &densities_, &density_, {}, {unit}},
      {{"precursors", {}, "cm-3", mean},
       "precursor_snapshots",
       &precursors_.states,
       &precursors_.past,
       family,
       {unit, true}}};
  if (model.timeline->heating) {
    fields.push_back({{"heating", {}, "K", "rise in temperature since the start"},
                      "heating_snapshots",
                      &rises_.states,
                      &rises_.past});
  }
  return fields;
}

void Stepper::record(const Weights& weights, Recorder& recorder) {
  for (Shown& field : shown()) {
    field.states->store(weights, 0, *field.scratch);
    field.layout.name = field.snapshots;
    field.layout.dimensions = {{"time", Dimension::kGrowing}};
    record_cells(origin_.mesh, field.layout, *field.scratch, field.last, recorder, field.scale);
  }
}

Tally Stepper::inspect(const Weights& weights, double time, Recorder& recorder) {
  record_coordinates(origin_.mesh, recorder);
  record_families(origin_.mesh.model(), recorder);
  for (const Shown& field : shown()) {
    field.states->store(weights, 0, *field.scratch);
    record_cells(origin_.mesh, field.layout, *field.scratch, field.last, recorder, field.scale);
  }
  ChangingCore core(*origin_.flux.mesh, origin_.mesh);
  core.set_time(time);
  Flux flux{std::make_shared<const Mesh>(core.mesh()), level_.make_field(level_.shape().groups)};
  fluxes_.store(weights, 0, flux.values);
  return tally(level_.device(), flux);
}

void Stepper::take_over(const Stepper& other) {
  iterations_ = other.iterations_;
  fluxes_.copy_from(other.fluxes_);
  densities_.copy_from(other.densities_);
  precursors_.states.copy_from(other.precursors_.states);
  rises_.states.copy_from(other.rises_.states);
  leakages_.copy_from(other.leakages_);
  if (drift_) drift_->take_loop(*other.drift_);
}

void Stepper::rewind(const Weights& weights, double time) {
  for (const Shown& field : shown()) field.states->store(weights, 0, field.states->newest());
  if (nodal_) leakages_.store(weights, Past::kUnbounded, leakages_.newest());
  if (drift_) drift_->rewind(time);
}

Stepper::Shown Stepper::replaceable(const std::string& name) {
  std::vector<std::string> names;
  for (const Shown& field : shown()) {
    if (field.states == &densities_) continue;
    if (field.layout.name == name) return field;
    names.push_back(field.layout.name);
  }
  throw InputError(fmt::format("\"{}\" cannot be replaced; these can: {}", name, fmt::join(names, ", ")));
}

void Stepper::check(const Replacement& field) {
  const Shown target = replaceable(field.name);
  const std::vector<std::int64_t> shape = shape_of_cells(origin_.mesh, target.last);
  if (field.shape != shape) {
    throw InputError(fmt::format("{}: the array has the shape ({}), and needs ({})", field.name,
                                 fmt::join(field.shape, ", "), fmt::join(shape, ", ")));
  }
  // Beyond this, sums of the solver's values could overflow.
  constexpr double kLargest = 1e100;
  const std::vector<double> values = stored_cells(origin_.mesh, field.values, target.scale);
  if (!std::ranges::all_of(values, [](double value) { return value >= 0 && value < kLargest; }))
    throw InputError(field.name + ": is negative, not finite or far too large in some cell");
  if (target.states == &fluxes_ && std::ranges::max(values) == 0)
    throw InputError("flux: is 0 everywhere; give a small one instead");
}

StepSums Stepper::replace(const Replacement& field, double time) {
  const Shown target = replaceable(field.name);
  std::vector<double> values = stored_cells(origin_.mesh, field.values, target.scale);
  // The multigrid weights cells with their flux.
  if (target.states == &fluxes_) std::ranges::replace(values, 0.0, kLeastFlux);
  target.states->newest().upload(values);

  // A step too short for anything to happen gives the power that goes with the state.
  constexpr double kRate = 0x1p100;
  prepare({.time = time, .rate = kRate, .past = {kRate}, .foretold = {1}});
  level_.flux().copy_from(fluxes_.newest());
  level_.exchange_halos(level_.flux());
  for (Evolving* evolving : {&precursors_, &rises_}) evolving->now.copy_from(evolving->states.newest());
  assemble();
  const StepSums sums = conclude();
  densities_.newest().copy_from(density_);
  return sums;
}

}  // namespace isobit::reactor
