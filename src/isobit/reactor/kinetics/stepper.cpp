#include "isobit/reactor/kinetics/stepper.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/reactor/kinetics/step_kernels.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"
#include "isobit/reactor/solve/launch_cells.hpp"

namespace isobit::reactor {
namespace {

Level level_for(const Device& device, const ChangingCore& core) {
  const Mesh& mesh = core.mesh();
  Grid grid = Grid::of(mesh);
  Rows rows(device, {mesh.model().groups, mesh.sides(), core.first_thermal()}, grid);
  return {device, std::move(grid), std::move(rows)};
}

const Model& model_of(const Origin& origin) { return origin.mesh.model(); }
int families_of(const Origin& origin) { return static_cast<int>(model_of(origin).decay.size()); }

}  // namespace

Stepper::Stepper(const Device& device, const Origin& origin)
    : origin_(origin),
      core_(*origin.flux.mesh, origin.mesh),
      level_(level_for(device, core_)),
      multilevel_(level_),
      fluxes_(level_, level_.shape().groups),
      past_flux_(level_.make_field(level_.shape().groups)),
      precursors_(level_, families_of(origin)),
      rises_(level_, model_of(origin).timeline->heating ? 1 : 0),
      densities_(level_, 1),
      density_(level_.make_field(1)),
      heats_(level_.make_field(level_.shape().groups)),
      leakages_(level_, static_cast<int>(origin.flux.leakages.layer_size() / level_.extent().x)),
      births_(level_.make_field(model_of(origin).flow ? families_of(origin) : 0)) {
  std::vector<Field<double>*> iterated{&level_.flux()};
  multilevel_.trust_start();
  level_.flux().copy_from(origin.flux.values);
  if (origin.flux.is_nodal()) {
    nodal_ = std::make_unique<Nodal>(core_.mesh(), level_, 1 / origin_.unit);
    nodal_->use_own_reactions();
    nodal_->leakages().copy_from(origin.flux.leakages);
    iterated.push_back(&nodal_->leakages());
  }
  anderson_ = std::make_unique<Anderson>(level_, iterated);
  if (const auto& flow = model_of(origin).flow)
    drift_ = std::make_unique<Drift>(device, *flow, origin.mesh, model_of(origin).decay);
  follow_core(ChangingCore::Change::kKinds);
}

CoreView Stepper::view() {
  CoreView view{.level = level_.view(),
                .kinds = nodal_ ? nodal_->uncoupled() : kinds_.view(),
                .places = places_.data(),
                .materials = properties_.data(),
                .families = families_of(origin_),
                .rate = rule_.rate,
                .lambda = origin_.flux.lambda,
                .flows = drift_ != nullptr,
                .past_flux = past_flux_.data(),
                .precursors = precursors_.now.data(),
                .past_precursors = precursors_.past.data(),
                .heats = heats_.data(),
                .time_scale = rule_.rate > 0 ? 1 / rule_.rate : 0};
  if (const auto& heating = model_of(origin_).timeline->heating) {
    view.rises = rises_.now.data();
    view.past_rises = rises_.past.data();
    view.rise_for_power = view.time_scale * origin_.unit / heating->capacity;
    view.kelvin = heating->kelvin;
    view.root_of_kelvin = heating->square_root ? std::sqrt(heating->kelvin) : -1;
  }
  return view;
}

void Stepper::follow_core(ChangingCore::Change change) {
  if (change == ChangingCore::Change::kNothing) return;
  const bool same_kinds = change == ChangingCore::Change::kMaterials;
  if (nodal_) {
    nodal_->follow(core_.mesh(), same_kinds, 1 / origin_.unit);
  } else {
    kinds_ = finite_difference_rows(level_.device(), core_.mesh(), 1 / origin_.unit);
  }
  if (!same_kinds) places_ = Buffer<Place>(level_.device(), core_.places());
}

void Stepper::prepare(const StepRule& rule) {
  rule_ = rule;
  follow_core(core_.set_time(rule.time));
  const std::vector<double> properties = core_.properties(rule.rate, drift_ != nullptr);
  if (properties.size() > properties_.size())
    properties_ = Buffer<double>(level_.device(), properties.size());
  properties_.upload(properties);
  // A value that fell fourfold in the last step would give the next a negative source.
  fluxes_.store(rule.past, 0, past_flux_);
  for (Evolving* field : {&precursors_, &rises_}) field->states.store(rule.past, 0, field->past);
}

void Stepper::assemble() {
  with_groups(level_.shape().groups, [&](auto groups) {
    launch_cells(level_.device(), level_.extent(), level_.shape().groups,
                 Assemble<groups>{view(), nodal_ == nullptr});
  });
}

void Stepper::carry_precursors(double tolerance) {
  launch(level_.device(), level_.extent(), Births{view(), births_.data()});
  drift_->solve(births_, rule_.rate, tolerance, precursors_.now);
}

StepSums Stepper::conclude() {
  StepSums sums;
  with_groups(level_.shape().groups, [&](auto groups) {
    sums =
        sum_layers(level_.device(), level_.extent(),
                   Conclude<groups>{view(), origin_.adjoint.values.data(), density_.data(),
                                    fluxes_.blend(rule_.foretold), precursors_.states.blend(rule_.foretold),
                                    rises_.states.blend(rule_.foretold)});
  });
  return sums;
}

StepSums Stepper::start() {
  prepare({});
  assemble();
  if (drift_) {
    precursors_.now.copy_from(origin_.flux.precursors);
    carry_precursors(1e-9);
  }
  return conclude();
}

std::optional<StepSums> Stepper::solve(const StepRule& rule, double tolerance) {
  constexpr int kMostIterations = 40;
  prepare(rule);
  fluxes_.store(rule.guess, 0.1, level_.flux());
  level_.exchange_halos(level_.flux());
  rises_.states.store(rule.foretold, 1, rises_.now);
  if (nodal_) leakages_.store(rule.foretold, Past::kUnbounded, nodal_->leakages());
  if (drift_) {
    precursors_.states.store(rule.foretold, 0, precursors_.now);
    drift_->set_time(rule.time);
    assemble();
    carry_precursors(tolerance);
  }
  anderson_->restart();
  Goal goal{.has_source = true};
  double allowed = 0;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    ++iterations_;
    if (iteration == 0 || nodal_ || drift_ || core_.is_nonlinear()) assemble();
    if (nodal_) nodal_->update_rows(origin_.flux.lambda);
    multilevel_.improve(goal);
    if (nodal_) nodal_->update_leakages();
    const double error = anderson_->assess(0, 0).flux;
    if (!std::isfinite(error)) break;
    // The next guess magnifies up to sevenfold what is left of the error. Unless each step takes more than
    // that away, the noise grows until it passes for the error of the step.
    if (iteration == 0) allowed = std::clamp(0.1 * error, 0.3 * tolerance, 3 * tolerance);
    if (error > allowed) anderson_->mix(goal.lambda);
    if (drift_) carry_precursors(tolerance);
    if (error <= allowed) return conclude();
  }
  return std::nullopt;
}

void Stepper::accept() {
  fluxes_.push(level_.flux());
  densities_.push(density_);
  for (Evolving* field : {&precursors_, &rises_}) field->states.push(field->now);
  if (nodal_) leakages_.push(nodal_->leakages());
  if (drift_) drift_->accept();
}

void Stepper::keep(Archive& archive) {
  archive.keep("iterations", iterations_);
  fluxes_.keep(archive.within("flux"));
  precursors_.states.keep(archive.within("precursors"));
  densities_.keep(archive.within("power_density"));
  if (rises_.now.layer_size() > 0) rises_.states.keep(archive.within("temperature_rise"));
  if (nodal_) leakages_.keep(archive.within("leakage"));
  if (drift_) drift_->keep(archive);
}

}  // namespace isobit::reactor
