#include "isobit/surface/model/rates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::surface {
namespace {

std::string energy_obstacle(const Model& model) {
  const auto is_bep = [](const Reaction& reaction) { return reaction.law == RateLaw::kBep; };
  const auto is_other = [&](const Reaction& reaction) { return !reaction.instant && !is_bep(reaction); };
  const bool any_bep = std::ranges::any_of(model.reactions, is_bep);
  const bool any_other = std::ranges::any_of(model.reactions, is_other);
  for (const Cluster& cluster : model.clusters) {
    for (const Figure& figure : cluster.figures) {
      if (figure.energy == 0) continue;
      if (figure.terms.size() > 2) return "it has clusters of more than two sites";
      if (figure.terms.size() == 2 && any_bep) return "its barriers follow interactions";
      if (figure.terms.size() == 1 && any_other) return "its rate laws take the energies of single sites";
    }
  }
  return "";
}

}  // namespace

double lone_rate(const Model& model, const Reaction& reaction, const Placement& placement) {
  const double barrier = placement.barrier.alone();
  const double rate = placement.weight * reaction.rate;
  return barrier == 0 || rate == 0 ? rate : rate * isobit::exp(-barrier / model.conditions.thermal_energy);
}

std::string asynchronous_obstacle(const Model& model) {
  constexpr int kMostTrialUnitSites = 64;
  if (model.has_poses()) return "it has molecules on several sites";
  if (model.conditions.ramp != 0) return "it has a temperature ramp";
  if (model.stiffness) return "it asks for stiffness scaling";
  if (std::ranges::any_of(model.reactions, [](const Reaction& step) { return !step.rate_table.empty(); }))
    return "its rates count bystanders";
  if (model.lattice.sites_per_cell() > kMostTrialUnitSites)
    return fmt::format("its unit cell has more than {} sites", kMostTrialUnitSites);
  return energy_obstacle(model);
}

}  // namespace isobit::surface
