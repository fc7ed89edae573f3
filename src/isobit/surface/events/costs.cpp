#include "isobit/surface/events/costs.hpp"

#include <algorithm>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/surface/engines/trajectory.hpp"
#include "isobit/surface/events/compile/mechanism.hpp"
#include "isobit/surface/model/rates.hpp"

namespace isobit::surface::events {
namespace {

// By Model::census_index: the rate of the fastest step that changes a site, on that side of the change.
// A ramp counts only if it has heated the surface by `time`.
std::vector<double> fastest_changes(const Model& model, State Term::* side, double time = 0) {
  const Conditions& conditions = model.conditions;
  const double warming =
      conditions.ramp > 0 ? 1 / conditions.thermal_energy - 1 / conditions.thermal_energy_at(time) : 0;
  std::vector<double> fastest(model.census_size());
  for (const Reaction& reaction : model.reactions) {
    for (const Placement& placement : reaction.placements) {
      double rate = reaction.instant ? kNever : lone_rate(model, reaction, placement);
      if (warming > 0) rate *= isobit::exp(placement.barrier.alone() * warming);
      for (const Term& term : placement.terms) {
        double& known = fastest[model.census_index(term.place.site, term.*side)];
        if (term.changes()) known = std::max(known, rate);
      }
    }
  }
  return fastest;
}

// By Model::census_index: the sum of the rates of the steps that change a site whatever lies around it.
std::vector<double> unaided_changes(const Model& model) {
  std::vector<double> rates(model.census_size());
  for (const Reaction& reaction : model.reactions) {
    for (const Placement& placement : reaction.placements) {
      const Term& term = placement.terms.front();
      if (placement.terms.size() == 1 && term.changes() && !reaction.instant)
        rates[model.census_index(term.place.site, term.before)] += lone_rate(model, reaction, placement);
    }
  }
  return rates;
}

}  // namespace

EventSeconds event_seconds(const Mechanism& mechanism) {
  constexpr int kMultiprocessors = 132;
  constexpr Index kFitsShared = 7000;
  const Tables& tables = mechanism.tables();
  if (tables.by_class == 0) {
    const double core = 3e-7 + 1e-8 * mechanism.reach();
    return {core, 6 * core, 16 * kMultiprocessors};
  }
  const double core = 6e-8 + 4e-9 * mechanism.reach() * tables.tiers[kTimed].width;
  return {core, (tables.busy_bytes < kFitsShared ? 22 : 90) * core, 64 * kMultiprocessors};
}

double run_bytes(const Mechanism& mechanism) {
  const Tables& tables = mechanism.tables();
  return static_cast<double>(std::size_t{tables.busy_start} + tables.busy_bytes +
                             mechanism.geometry().bytes());
}

// A site goes through a state no faster than it can both enter and leave it.
double most_events(const Model& model, double time) {
  const std::vector<double> leaving = fastest_changes(model, &Term::before, time / 2);
  const std::vector<double> entering = fastest_changes(model, &Term::after, time / 2);
  double rate = 0;
  for (std::size_t index = 0; index < leaving.size(); ++index) {
    if (const double both = std::min(leaving[index], entering[index]); both < kNever)
      rate = std::max(rate, both);
  }
  return (1 + rate * time) * static_cast<double>(model.lattice.site_count());
}

bool beats_trials(const Model& model, double trial_rate) {
  // A lattice tends to fill with what is slowest to leave it.
  const std::vector<double> fastest = fastest_changes(model, &Term::before);
  const std::vector<double> unaided = unaided_changes(model);
  double slowest = kNever;
  for (std::size_t index = 0; index < fastest.size(); ++index) {
    if (fastest[index] > 0) slowest = std::min(slowest, std::max(fastest[index], unaided[index]));
  }
  const double trials_per_event = trial_rate / model.lattice.sites_per_cell() / slowest;
  // Trials spread over threads and a GPU, the better the larger the lattice is. On a tiny one they get in
  // each other's way.
  const auto sites = static_cast<double>(model.lattice.site_count());
  const double worth = std::clamp(sites / 1000, std::clamp(sites / 20, 5.0, 20.0), 1000.0);
  return trials_per_event > worth;
}

}  // namespace isobit::surface::events
