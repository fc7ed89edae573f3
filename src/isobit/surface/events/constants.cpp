#include "isobit/surface/events/constants.hpp"

#include <algorithm>
#include <numeric>

#include "isobit/surface/model/drift.hpp"

namespace isobit::surface::events {
namespace {

// The temperature changes by 0.4 % in a window, so that a rate with a barrier of 40 kT changes by 17 %.
double start_of_window(const Conditions& conditions, int window) {
  constexpr double kWindowsPerFold = 256;
  constexpr int kMostWindows = 4096;
  if (window > kMostWindows)
    throw RunError(
        "the ramp has changed the temperature by a factor of 9e6; give the run an earlier run.time");
  const double folds = (conditions.ramp > 0 ? window : -window) / kWindowsPerFold;
  return conditions.temperature * isobit::expm1(folds) / conditions.ramp;
}

// Each term of the exponent is monotonic, so it is largest at an end.
Drift drift_of(const Reaction& reaction, double first_temperature, double last_temperature) {
  Drift drift{reaction.drift};
  for (std::size_t index = 0; index < drift.terms.size(); ++index) {
    if (drift.terms[index] == 0) continue;
    std::array<double, 6> term{};
    term[index] = drift.terms[index];
    drift.ceiling += std::max(drift_exponent(term.data(), first_temperature),
                              drift_exponent(term.data(), last_temperature));
    drift.drifts = true;
  }
  return drift;
}

Kinetics kinetics_of(const Model& model, const Source& source, double scale, const Heat& heat) {
  const Reaction& reaction = model.reactions[source.reaction];
  const Placement& placement = reaction.placements[source.placement];
  Kinetics kinetics{.prefactor = static_cast<double>(placement.weight), .lone_factor = 1};
  if (reaction.instant) return kinetics;
  kinetics.prefactor *= scale * (reaction.rate_table.empty() ? reaction.rate : 1);
  kinetics.lone_barrier = placement.barrier.alone();
  kinetics.lone_factor = heat.boltzmann(-kinetics.lone_barrier);
  kinetics.barrier =
      reaction.law == RateLaw::kInitialState ? Barrier{kinetics.lone_barrier} : placement.barrier;
  kinetics.table = source.table;
  kinetics.law = reaction.law;
  return kinetics;
}

// Counts by class take each outcome's rate and each class's sum. A tree takes the running sums of twins.
void set_outcome_rates(const Mechanism& mechanism, const std::vector<Kinetics>& kinetics,
                       const std::vector<double>& factors, const Task& task) {
  const Tables& tables = task.tables();
  double* rates = tables.outcome_rates.in(task.memory);
  for (const Outcome& outcome : mechanism.outcomes()) {
    const double rate = rate_of(kinetics[mechanism.outline().moves[outcome.move].kinetics], factors.data(),
                                outcome.influence, task.head().heat);
    const double before = tables.by_class == 0 && outcome.is_twin ? *rates : 0;
    *++rates = before + rate;
  }
  for (const TierTables& tier : tables.tiers) {
    for (Index kind = 1; kind < tier.classes; ++kind) {
      const Range outcomes = tier.class_moves.in(task.mechanism)[kind].outcomes;
      const double* all = tables.outcome_rates.in(task.memory) + 1;
      tier.class_rates.in(task.memory + tables.busy_start)[kind] =
          std::accumulate(all + outcomes.first, all + outcomes.last, 0.0);
    }
  }
}

}  // namespace

int window_at(const Conditions& conditions, double time) {
  int window = 0;
  while (conditions.ramp != 0 && start_of_window(conditions, window + 1) < time) ++window;
  return window;
}

void set_constants(const Model& model, const Mechanism& mechanism, std::span<const double> scales, int window,
                   const Task& task) {
  const Tables& tables = task.tables();
  const Conditions& conditions = model.conditions;
  Head& head = task.head();
  head.conditions = conditions;
  head.heat = Heat::at(conditions, 0, 0);
  std::vector<double> multipliers(scales.begin(), scales.end());
  if (tables.has_ramp != 0) {
    const double start = start_of_window(conditions, window);
    head.window_end = start_of_window(conditions, window + 1);
    head.heat = Heat::at(conditions, start, head.window_end);
    for (Index index = 0; index < tables.reactions; ++index) {
      const Drift& drift = tables.drifts.in(task.memory)[index] =
          drift_of(model.reactions[index], conditions.temperature_at(start),
                   conditions.temperature_at(head.window_end));
      multipliers[index] *=
          isobit::exp(drift.ceiling - drift_exponent(drift.terms.data(), conditions.temperature));
    }
  }

  std::vector<Kinetics> kinetics;
  std::vector<double> factors(mechanism.outline().factors, 1);
  for (const Source& source : mechanism.outline().sources) {
    kinetics.push_back(kinetics_of(model, source, multipliers[source.reaction], head.heat));
    std::ranges::copy(model.reactions[source.reaction].rate_table, factors.begin() + source.table);
  }
  set_outcome_rates(mechanism, kinetics, factors, task);
  if (tables.by_class != 0) return;
  head.stale = std::max(head.stale, Stale::kRates);
  std::ranges::copy(kinetics, tables.kinetics.in(task.memory));
  std::ranges::copy(factors, tables.factors.in(task.memory));
}

}  // namespace isobit::surface::events
