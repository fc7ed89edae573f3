#include "isobit/surface/model/balance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/surface/model/energy.hpp"
#include "isobit/surface/model/pattern.hpp"
#include "isobit/surface/model/rates.hpp"

namespace isobit::surface {
namespace {

using Sparse = std::map<int, double>;

void add(Sparse& sum, double factor, const Sparse& other) {
  for (const auto& [index, value] : other) {
    sum[index] += factor * value;
    if (std::fabs(sum[index]) < 1e-9) sum.erase(index);
  }
}

// Steps one after another.
struct Path {
  /// What it makes: sites by Model::census_index, and then gases.
  Sparse change;
  /// How often it takes each reaction.
  Sparse steps;
  /// ln(forward / reverse), less what the energy of the clusters accounts for.
  double drive = 0;
};

// Gaussian elimination: a step that earlier ones can make up for closes a cycle.
class CycleFinder {
 public:
  /// What is left of `path`: a cycle if its change is empty.
  Path reduce(Path path) {
    while (!path.change.empty() && work_left_ > 0) {
      const auto [known, is_new] = by_last_.try_emplace(path.change.rbegin()->first, path);
      if (is_new) break;
      const Path& other = known->second;
      const double factor = -path.change.rbegin()->second / other.change.rbegin()->second;
      path.change[known->first] = -factor * other.change.rbegin()->second;  // so that it cancels exactly
      add(path.change, factor, other.change);
      add(path.steps, factor, other.steps);
      path.drive += factor * other.drive;
      work_left_ -= std::ssize(other.change) + std::ssize(other.steps);
    }
    return path;
  }

 private:
  std::map<int, Path> by_last_;
  std::int64_t work_left_ = 5'000'000;
};

Sparse change_of(const Model& model, const Reaction& reaction, const Placement& placement) {
  Sparse change;
  for (const Term& term : placement.terms) {
    add(change, 1, {{model.census_index(term.place.site, term.after), 1}});
    add(change, -1, {{model.census_index(term.place.site, term.before), 1}});
  }
  for (int gas = 0; gas < std::ssize(reaction.gas); ++gas) {
    if (reaction.gas[gas] != 0) change[model.census_size() + gas] = reaction.gas[gas];
  }
  return change;
}

bool has_interactions(const Model& model) {
  return std::ranges::any_of(model.clusters, [&](const Cluster& cluster) {
    const std::vector<Term>& terms = cluster.figures[0].terms;
    return std::ssize(terms) > model.feet[terms[0].before];
  });
}

// A pair written as one equation always takes them alike.
bool take_interactions_alike(const Reaction& forward, const Reaction& reverse) {
  const Barrier& there = forward.placements[0].barrier;
  const Barrier& back = reverse.placements[0].barrier;
  return forward.law == reverse.law &&
         (forward.law != RateLaw::kBep || std::fabs(there.slope + back.slope - 1) < 1e-9);
}

// Adds a reaction to those that `cycles` knows, and returns a cycle that it closes and that is out of
// balance.
std::optional<Path> driven_cycle(const Model& model, int index, const LoneEnergy& energy,
                                 CycleFinder& cycles) {
  // Published prefactors have three or four digits.
  constexpr double kTolerance = 0.02;
  const Reaction& forward = model.reactions[index];
  const Reaction& reverse = model.reactions[forward.reverse];
  std::map<std::vector<Term>, const Placement*> backs;
  for (const Placement& placement : reverse.placements) backs[reversed(placement.terms)] = &placement;
  std::set<Sparse> seen;
  for (const Placement& placement : forward.placements) {
    Path step{change_of(model, forward, placement), {{index, 1}}};
    if (!seen.insert(step.change).second) continue;
    step.drive = isobit::log(lone_rate(model, forward, placement)) -
                 isobit::log(lone_rate(model, reverse, *backs.at(placement.terms)));
    if (forward.law == RateLaw::kBep)
      step.drive += energy.change(placement.terms) / model.conditions.thermal_energy;
    if (!std::isfinite(step.drive)) continue;
    Path cycle = cycles.reduce(step);
    if (cycle.steps.empty()) cycle.steps = step.steps;
    if (cycle.change.empty() && std::fabs(cycle.drive) > kTolerance) return cycle;
  }
  return std::nullopt;
}

std::string cycle_fault(const Model& model, const Path& cycle) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> names;
  for (const auto& [index, times] : cycle.steps) {
    const int taken = times * cycle.drive > 0 ? index : model.reactions[index].reverse;
    if (names.size() <= kMostNamed)
      names.push_back(names.size() < kMostNamed ? '"' + model.reactions[taken].name + '"' : "more");
  }
  return fmt::format(
      "detailed balance is broken: the cycle of {} changes nothing, yet runs {:.3g} times as fast as its "
      "reverse; "
      "check their rates and energies, and that their equations name every gas",
      fmt::join(names, ", "), isobit::exp(std::fabs(cycle.drive)));
}

}  // namespace

std::vector<std::string> balance_faults(const Model& model) {
  const bool interacts = has_interactions(model);
  const LoneEnergy energy(model);
  std::vector<std::string> faults;
  CycleFinder cycles;
  for (int index = 0; index < std::ssize(model.reactions); ++index) {
    const Reaction& forward = model.reactions[index];
    if (forward.reverse < index) continue;
    const Reaction& reverse = model.reactions[forward.reverse];
    if (interacts && !forward.instant && !reverse.instant && !take_interactions_alike(forward, reverse)) {
      faults.push_back(
          fmt::format("detailed balance is broken: \"{}\" and its reverse \"{}\" follow interactions in ways "
                      "that do not match; "
                      "give both one rate_law, and proximities that add up to 1",
                      forward.name, reverse.name));
    }
    const auto is_uphill = [](const Placement& placement) { return placement.barrier.lone_change > 1e-9; };
    if (forward.reverse == index && std::ranges::any_of(forward.placements, is_uphill)) {
      faults.push_back(
          fmt::format("detailed balance is broken: \"{}\" has one barrier both uphill and downhill; give its "
                      "site_types, and write it with <->",
                      forward.name));
      continue;
    }
    if (!forward.rate_table.empty() || !reverse.rate_table.empty()) continue;
    if (const std::optional<Path> cycle = driven_cycle(model, index, energy, cycles))
      faults.push_back(cycle_fault(model, *cycle));
  }
  return faults;
}

}  // namespace isobit::surface
