#include "isobit/surface/model/review.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "isobit/surface/model/balance.hpp"
#include "isobit/surface/model/rates.hpp"

namespace isobit::surface {
namespace {

// What each site of the unit cell can ever hold, as far as that shows without asking what holds together.
class Reach {
 public:
  Reach(const Model& model, const std::vector<bool>& at_start)
      : model_(&model),
        states_(model.lattice.sites.size() * model.species.size()),
        poses_(model.stances.size()) {
    for (int site = 0; site < model.lattice.sites_per_cell(); ++site) {
      for (int state = 0; state < model.species_count(); ++state)
        states_[index(site, state)] =
            state == kEmpty || at_start[model.census_index(site, static_cast<State>(state))];
    }
    add(model.placed);
    for (const Seeding& seeding : model.seedings) {
      for (const Placement& placement : seeding.placements) add(placement.terms);
    }
    // A chain that is longer than this is taken to go on.
    constexpr int kMostRounds = 64;
    for (int round = 0; spread(round == kMostRounds); ++round) {
    }
  }

  bool allows(const Term& term) const {
    return states_[index(term.place.site, term.before)] &&
           (term.pose_before == kWhole || poses_[term.pose_before]);
  }
  bool allows_all(const Placement& placement) const {
    return std::ranges::all_of(placement.terms, [&](const Term& term) { return allows(term); });
  }
  bool has_anywhere(State state) const {
    for (int site = 0; site < model_->lattice.sites_per_cell(); ++site) {
      if (states_[index(site, state)]) return true;
    }
    return false;
  }

 private:
  std::size_t index(int site, int state) const { return site * model_->species.size() + state; }

  bool add(const std::vector<Term>& terms) {
    bool is_new = false;
    for (const Term& term : terms) {
      is_new = is_new || !allows({term.place, term.after, term.after, term.pose_after});
      states_[index(term.place.site, term.after)] = true;
      poses_[term.pose_after] = true;
    }
    return is_new;
  }

  // A rate of 0 counts, as it is a condition of this run and no fault of the mechanism.
  bool spread(bool takes_all) {
    bool is_new = false;
    for (const Reaction& reaction : model_->reactions) {
      for (const Placement& placement : reaction.placements) {
        if (takes_all || allows_all(placement)) is_new = add(placement.terms) || is_new;
      }
    }
    return is_new;
  }

  const Model* model_;
  std::vector<bool> states_;
  std::vector<bool> poses_;
};

std::vector<std::string> idle_steps(const Model& model, const std::vector<bool>& at_start) {
  const Reach reach(model, at_start);
  std::vector<std::string> warnings;
  for (const Reaction& reaction : model.reactions) {
    if (std::ranges::any_of(reaction.placements,
                            [&](const Placement& placement) { return reach.allows_all(placement); }))
      continue;
    const State absent = std::ranges::find_if_not(reaction.placements[0].terms, [&](const Term& term) {
                           return reach.allows(term);
                         })->before;
    warnings.push_back(fmt::format(
        "reaction \"{}\" can never happen: nothing makes {}{}, and the start has none", reaction.name,
        model.labels[absent], reach.has_anywhere(absent) ? " where it needs it" : ""));
  }
  return warnings;
}

std::vector<std::string> repeated_steps(const Model& model) {
  using Change = std::tuple<const std::vector<Term>&, const std::vector<int>&, const std::vector<Bystander>&>;
  std::map<Change, const Reaction*> makers;
  std::vector<std::string> warnings;
  for (const Reaction& reaction : model.reactions) {
    // The two ways of one equation are one step to a user.
    if (reaction.reverse >= 0 && reaction.name == model.reactions[reaction.reverse].name + " (reverse)")
      continue;
    const Reaction* other = nullptr;
    for (const Placement& placement : reaction.placements) {
      const auto [maker, is_new] =
          makers.try_emplace({placement.terms, reaction.gas, placement.bystanders}, &reaction);
      if (!is_new) other = maker->second;
    }
    if (other == nullptr) continue;
    warnings.push_back(
        fmt::format("double counting: \"{}\" makes the same change as \"{}\", so their rates add up",
                    reaction.name, other->name));
  }
  return warnings;
}

std::vector<std::string> repeated_clusters(const Model& model) {
  std::map<std::tuple<const std::vector<Term>&>, const Cluster*> owners;
  std::vector<std::string> warnings;
  for (const Cluster& cluster : model.clusters) {
    if (cluster.miscount != 1) {
      warnings.push_back(
          fmt::format("cluster \"{}\" counts {:.3g} times where it occurs, as its multiplicity is not the "
                      "number of orderings of its sites",
                      cluster.name, cluster.miscount));
    }
    const Cluster* other = nullptr;
    for (const Figure& figure : cluster.figures) {
      const auto [owner, is_new] = owners.try_emplace({figure.terms}, &cluster);
      if (!is_new && owner->second != &cluster) other = owner->second;
    }
    if (other == nullptr) continue;
    warnings.push_back(fmt::format(
        "double counting: \"{}\" has the same sites and species as \"{}\", so their energies add up",
        cluster.name, other->name));
  }
  return warnings;
}

}  // namespace

std::vector<std::string> review(const Model& model, const std::vector<bool>& at_start) {
  constexpr std::size_t kMostOfAKind = 10;
  std::vector<std::string> warnings;
  for (const std::vector<std::string>& kind : {model.cautions, balance_faults(model), repeated_steps(model),
                                               repeated_clusters(model), idle_steps(model, at_start)}) {
    const auto shown = static_cast<std::ptrdiff_t>(std::min(kind.size(), kMostOfAKind));
    warnings.insert(warnings.end(), kind.begin(), kind.begin() + shown);
    if (kind.size() > kMostOfAKind)
      warnings.back() += fmt::format(" (and {} more of this kind)", kind.size() - kMostOfAKind);
  }
  return warnings;
}

void describe(const Model& model, Value& description) {
  description["species"] = std::vector(model.species.begin() + 1, model.species.end());
  if (model.conditions.temperature > 0) description["temperature"] = model.conditions.temperature;
  Value counts = Value::table();
  Value rates = Value::table();
  Value barriers = Value::table();
  for (const Reaction& reaction : model.reactions) {
    counts[reaction.name] = reaction.placements.size();
    const auto barrier_of = [](const Placement& placement) { return placement.barrier.alone(); };
    Placement lowest = std::ranges::min(reaction.placements, {}, barrier_of);
    lowest.weight = 1;
    rates[reaction.name] = reaction.instant ? Value("instant") : Value(lone_rate(model, reaction, lowest));
    if (reaction.law == RateLaw::kBep || barrier_of(lowest) != 0)
      barriers[reaction.name] = barrier_of(lowest);
  }
  description["placements_per_cell"] = std::move(counts);
  description["rate_constant"] = std::move(rates);
  if (!barriers.keys().empty()) description["barrier"] = std::move(barriers);
}

std::int64_t count_instances(const Model& model, const Sites& sites, std::span<const Pose> poses) {
  const auto fits = [&](const Term& term, const Cell& cell) {
    const State* state = sites.find(term.place.moved(cell));
    return state != nullptr && *state == term.before &&
           (term.pose_before == kWhole || poses[state - sites.row(0)] == term.pose_before);
  };
  std::int64_t count = 0;
  for (std::int64_t row = 0; row < sites.layout().rows(); ++row) {
    for (Cell cell = sites.first_cell(row); cell[0] < model.lattice.size[0]; ++cell[0]) {
      for (const Reaction& reaction : model.reactions) {
        for (const Placement& placement : reaction.placements) {
          if (std::ranges::all_of(placement.terms, [&](const Term& term) { return fits(term, cell); }))
            count += placement.weight;
        }
      }
    }
  }
  return count;
}

}  // namespace isobit::surface
