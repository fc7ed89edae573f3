#include "isobit/reactor/study/flux_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/compute/errors.hpp"
#include "isobit/reactor/model/total.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"
#include "isobit/reactor/solve/multilevel.hpp"
#include "isobit/reactor/solve/sor.hpp"

namespace isobit::reactor {
namespace {

constexpr int kFaintPatience = 300;

// A constant summed over all groups and over the mesh.
double integral(const Mesh& mesh, std::vector<double> Material::* constant) {
  const std::vector<double> volumes = mesh.volumes();
  double sum = 0;
  for (std::size_t index = 0; index < volumes.size(); ++index) {
    const std::vector<double>& values = mesh.materials()[index].*constant;
    sum += volumes[index] * total(values);
  }
  return sum;
}

// A factor for the sources that brings the flux to the order of 1.
double scale_of_sources(const Mesh& mesh) {
  return 0.01 * integral(mesh, &Material::diffusion) / integral(mesh, &Material::source);
}

Level finest_level(const Device& device, const Mesh& mesh, bool nodal, double source_scale) {
  Grid grid = Grid::of(mesh);
  const RowShape shape{mesh.model().groups, mesh.sides(), first_thermal_group(mesh.materials())};
  Rows rows =
      nodal ? Rows(device, shape, grid)
      : mesh.model().flow
          ? finite_difference_rows(device, Mesh(prompt_only(mesh.model()), mesh.division()), source_scale)
          : finite_difference_rows(device, mesh, source_scale);
  return {device, std::move(grid), std::move(rows)};
}

}  // namespace

FluxSolver::FluxSolver(const Device& device, std::shared_ptr<const Mesh> mesh, const Method& method,
                       bool has_source, const Flux* start)
    : mesh_(std::move(mesh)),
      method_(method),
      source_scale_(has_source ? scale_of_sources(*mesh_) : 0),
      goal_{.has_source = has_source, .production = integral(*mesh_, &Material::nu_fission)},
      level_(finest_level(device, *mesh_, method.nodal, source_scale_)) {
  if (!has_source && goal_.production == 0)
    throw InputError("no fuel is left in this state, so it has no k_eff");
  if (method.nodal) nodal_ = std::make_unique<Nodal>(*mesh_, level_, source_scale_);
  if (mesh_->model().flow) delayed_ = std::make_unique<DelayedSource>(*mesh_, level_);
  if (delayed_ && nodal_) delayed_->keep_prompt();
  if (method.sor) {
    iteration_ = std::make_unique<Sor>(level_);
  } else {
    iteration_ = std::make_unique<Multilevel>(level_);
  }
  start_from(start);
  std::vector<Field<double>*> state{&level_.flux()};
  if (nodal_) state.push_back(&nodal_->leakages());
  anderson_ = std::make_unique<Anderson>(level_, state);
}

void FluxSolver::start_from(const Flux* start) {
  if (start != nullptr) {
    carry_over(level_.device(), *start->mesh, start->values, *mesh_, level_.flux());
    if (nodal_) carry_over(level_.device(), *start->mesh, start->leakages, *mesh_, nodal_->leakages());
    const bool same_cells = start->values.slab().total == level_.grid().layers() &&
                            start->values.layer_size() == level_.flux().layer_size();
    if (delayed_ && start->mesh->model().flow && same_cells)
      delayed_->precursors().copy_from(start->precursors);
    goal_.lambda = start->lambda;
    return;
  }
  level_.fill(level_.flux(), 1);
  // No fission is safe while the eigenvalue is unknown, but power iteration needs some.
  if (!goal_.has_source && !method_.sor) goal_.lambda = kLeastFlux;
  iteration_->improve(goal_);
  ++iterations_;
  if (nodal_) nodal_->update_leakages();
}

// Delayed neutrons are under a hundredth of all, and most of an error in them is only one of place.
bool FluxSolver::update_precursors() {
  const double needed = std::min(100 * method_.tolerance, 0.01);
  const double enough = std::min(30 * error_, 0.3);
  const bool last = enough <= 10 * needed;
  const double tolerance = last ? needed : enough;
  // Steps that saw much rougher precursors would pull the flux back to what those gave.
  if (tolerance < 0.2 * precursor_tolerance_) anderson_->forget();
  precursor_tolerance_ = std::min(precursor_tolerance_, tolerance);
  delayed_->update(goal_.lambda, tolerance);
  return last;
}

void FluxSolver::step() {
  const double lambda = goal_.lambda;
  const bool settled = !delayed_ || update_precursors();
  const double inexact =
      nodal_ ? nodal_->update_rows(lambda, std::max(0.3 * method_.tolerance, 0.03 * error_)) : 0;
  iteration_->improve(goal_);
  if (nodal_) nodal_->update_leakages();
  ++iterations_;
  const Anderson::Errors errors = anderson_->assess(goal_.lambda / lambda - 1, 10 * method_.tolerance);
  // Modes that are held back change less than their error.
  error_ = std::max({errors.eigenvalue, errors.flux / 10, goal_.swing / 10}) * (1 + goal_.resolution / 1e-5);
  error_ = std::max(error_, inexact);
  const char* advice = nodal_ ? "; the nodal method may need a finer geometry.mesh" : "";
  if (!std::isfinite(errors.flux + errors.eigenvalue) || goal_.lambda <= 0) {
    throw NotConverged(
        fmt::format("the flux is not finite in iteration {}. Check that neutrons of every group can be "
                    "absorbed or leak, and that those from fission can cause fission{}",
                    iterations_, advice));
  }
  converged_ = settled && error_ <= method_.tolerance;
  if (converged_) return;
  if (iterations_ >= method_.max_iterations) {
    if (error_ < 1e-12) {
      throw RunError(
          fmt::format("the solve did not converge: rounding keeps its error at about {:.1e}, and the "
                      "tolerance is {}. Raise run.tolerance",
                      error_, method_.tolerance));
    }
    throw NotConverged(
        fmt::format("the solve did not converge in {} iterations: its error is about {:.1e}, and the "
                    "tolerance is {}. Raise run.max_iterations or run.tolerance{}",
                    iterations_, error_, method_.tolerance, advice));
  }
  watch_for_swings();
  watch_for_overshoots((goal_.lambda - lambda) / (goal_.lambda + lambda));
  if (nodal_) watch_for_stalls();
  anderson_->mix(goal_.lambda);
  if (nodal_ && !method_.sor && iterations_ == kFaintPatience) give_up_faint_flux();
}

// A node's currents can overshoot, and swing to and fro by more than mixing can learn from.
void FluxSolver::watch_for_stalls() {
  constexpr int kWatched = 20;
  least_change_ = std::min(least_change_, anderson_->mean_change());
  if (iterations_ % kWatched != 0) return;
  if (least_change_ > 0.5 * earlier_change_) anderson_->damp(0.4);
  earlier_change_ = std::exchange(least_change_, std::numeric_limits<double>::infinity());
}

// The coarsest level cannot tell which of two nearly separate cores with almost the same k_eff has more
// power, and may swing the flux from one to the other. It is then held back until the swings die down.
void FluxSolver::watch_for_swings() {
  const double change = anderson_->mean_change();
  if (goal_.swing > 30 * change && goal_.swing > 10 * method_.tolerance) iteration_->hold_back();
  // Nodes go on changing where the flux is faint, which moves no power.
  const bool grew = change > 0.9 * last_change_ && change > 0.05 && (!nodal_ || goal_.swing > 1e-3);
  last_change_ = change;
  if (!grew || ++swings_ < 2) return;
  swings_ = 0;
  if (goal_.resolution > 1e-4) iteration_->hold_back();
  goal_.resolution = std::min(std::max(3e-5, 3 * goal_.resolution), 0.01);
}

// Where a cell is nearly critical by itself, a high lambda gathers the flux in it, which gives the coarsest
// level a low lambda, and so on for ever. Lambda is then made to lag until that stops.
void FluxSolver::watch_for_overshoots(double step) {
  const bool overshot =
      step * last_step_ < 0 && std::fabs(step) > std::max(0.5 * std::fabs(last_step_), 1e-3);
  last_step_ = step;
  overshoots_ = overshot ? overshoots_ + 1 : 0;
  if (overshoots_ < 3) return;
  overshoots_ = 0;
  goal_.lag = std::min(0.5 + 0.5 * goal_.lag, 0.97);
}

// Beyond a corner in the flux's steep fall, the nodal equations have no positive solution. What takes its
// place may never settle, and the flux there is too faint to move k_eff or any power.
void FluxSolver::give_up_faint_flux() {
  unsettled_below_ = 1e-8;
  anderson_->overlook(unsettled_below_);
}

double FluxSolver::progress() const {
  return std::clamp(isobit::log(error_ + std::numeric_limits<double>::min()) / isobit::log(method_.tolerance),
                    0.0, 1.0);
}

Flux FluxSolver::take_result() {
  const double escape = nodal_ ? nodal_->escape() : 0;
  return {.mesh = mesh_,
          .values = std::move(level_.flux()),
          .leakages = nodal_ ? std::move(nodal_->leakages()) : Field<double>(),
          .precursors = delayed_ ? std::move(delayed_->precursors()) : Field<double>(),
          .flow = delayed_ ? delayed_->figures() : FlowFigures{},
          .lambda = goal_.lambda,
          .source_scale = source_scale_,
          .nodal_escape = escape,
          .iterations = iterations_,
          .unsettled_below = unsettled_below_};
}

}  // namespace isobit::reactor
