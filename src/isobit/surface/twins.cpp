#include "isobit/surface/twins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isobit/surface/events/rejection_free.hpp"

namespace isobit::surface {
namespace {

// The error of stiffness scaling goes as one over the separation of the scaled steps from the others.
constexpr double kCloser = 4;

int control_twins(const SurfaceCase& surface) {
  return surface.rate_control ? 2 * static_cast<int>(surface.rate_control->steps.size()) : 0;
}

void speed_up(Reaction& reaction, double factor) {
  reaction.rate *= factor;
  for (double& rate : reaction.rate_table) rate *= factor;
}

Value entry_of(const std::optional<Estimate>& estimate) {
  Value table = estimate.value_or(Estimate{}).entry();
  if (!estimate) table["value"] = table["error"] = Value{};
  return table;
}

// d ln TOF / d ln k, by a central difference.
std::optional<Estimate> degree_of(const Estimate& faster, const Estimate& slower, double factor) {
  if (!(faster.value * slower.value > 0)) return std::nullopt;
  const double span = 2 * isobit::log(factor);
  return Estimate{isobit::log(faster.value / slower.value) / span,
                  isobit::hypot(faster.error / faster.value, slower.error / slower.value) / span};
}

Value report_control(const SurfaceCase& surface, const RateControl& control,
                     std::span<const Averages> twins) {
  Value table;
  table["tof"] = surface.model.gases[control.gas];
  std::optional<Estimate> sum = Estimate{};
  for (std::size_t step = 0; step < control.steps.size(); ++step) {
    const std::optional<Estimate> degree =
        degree_of(twins[2 * step].tof(control.gas), twins[2 * step + 1].tof(control.gas), control.factor);
    table["steps"][surface.model.reactions[control.steps[step]].name] = entry_of(degree);
    if (!degree) sum.reset();
    if (sum && degree) sum = Estimate{sum->value + degree->value, isobit::hypot(sum->error, degree->error)};
  }
  table["sum"] = entry_of(sum);
  return table;
}

// The scaled TOFs less those without scaling, by extrapolation from a run with closer separations.
Value report_effect(const SurfaceCase& surface, const Averages& own, const Averages& closer,
                    std::vector<std::string>& warnings) {
  constexpr double kClearErrors = 3;
  constexpr double kNotableShare = 0.02;
  const Model& model = surface.model;
  // Runs that end at different times may differ by their transients.
  const bool comparable = !surface.may_end_early() || (own.doubt().empty() && closer.doubt().empty());
  Value table = Value::table();
  for (int gas = 0; gas < std::ssize(model.gases); ++gas) {
    const Estimate& tof = own.tof(gas);
    const Estimate effect{(closer.tof(gas).value - tof.value) / (kCloser - 1),
                          isobit::hypot(closer.tof(gas).error, tof.error) / (kCloser - 1)};
    table[model.gases[gas]] = effect.entry();
    if (comparable && std::fabs(effect.value) >
                          std::max(kClearErrors * effect.error, kNotableShare * std::fabs(tof.value))) {
      warnings.push_back(fmt::format(
          "stiffness scaling has changed tof.{} by about {:.2g}, to {:.3g}; widen the separations",
          model.gases[gas], effect.value, tof.value));
    }
  }
  return table;
}

}  // namespace

int twin_count(const SurfaceCase& surface) {
  return control_twins(surface) + (surface.checks_stiffness ? 1 : 0);
}

SurfaceCase make_twin(const SurfaceCase& surface, int index) {
  SurfaceCase twin = surface;
  twin.output = {};
  Model& model = twin.model;
  if (const auto& control = surface.rate_control; control && index < control_twins(surface)) {
    const int step = control->steps[index / 2];
    const double factor = index % 2 == 0 ? control->factor : 1 / control->factor;
    const int reverse = model.reactions[step].reverse;
    speed_up(model.reactions[step], factor);
    if (reverse >= 0 && reverse != step) speed_up(model.reactions[reverse], factor);
  } else if (model.stiffness) {
    model.stiffness->min_separation /= kCloser;
    model.stiffness->max_separation /= kCloser;
    const auto done = static_cast<double>(surface.outset.events);
    twin.events = done + std::ceil((surface.events - done) / kCloser);
  }
  // Far from the seeds of replicas, which count up by one.
  const std::uint64_t seed = surface.dynamics.seed + (index + std::uint64_t{1}) * 0x9E3779B97F4A7C15;
  if (surface.makes_trials()) {
    twin.program = compile(model);
    twin.dynamics = dynamics_of(model.lattice, twin.program, Mode::kAsynchronous, 1, seed);
  } else {
    twin.mechanism = compile_events(model);
    twin.dynamics = {.seed = seed, .random = Random(seed)};
  }
  return twin;
}

void report_twins(const SurfaceCase& surface, const Averages& own, std::span<const Averages> twins,
                  Value& summary, std::vector<std::string>& warnings) {
  if (surface.rate_control) summary["rate_control"] = report_control(surface, *surface.rate_control, twins);
  if (surface.checks_stiffness)
    summary["stiffness"]["effect"] = report_effect(surface, own, twins.back(), warnings);
}

}  // namespace isobit::surface
