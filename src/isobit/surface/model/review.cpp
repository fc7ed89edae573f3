#include "isobit/surface/model/review.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/surface/model/rates.hpp"

namespace isobit::surface {

std::vector<std::string> review(const Model& model, const std::vector<bool>& at_start) {
  std::vector<bool> present(model.species.size());
  present[kEmpty] = true;
  for (int index = 0; index < model.census_size(); ++index) {
    if (at_start[index]) present[index % model.species_count()] = true;
  }
  for (const Reaction& reaction : model.reactions) {
    for (const Term& term : reaction.placements[0].terms)
      present[term.after] = present[term.after] || term.changes();
  }
  std::vector<std::string> warnings;
  for (const Reaction& reaction : model.reactions) {
    const std::vector<Term>& terms = reaction.placements[0].terms;
    const auto absent = std::ranges::find_if(terms, [&](const Term& term) { return !present[term.before]; });
    if (absent == terms.end()) continue;
    warnings.push_back(
        fmt::format("reaction \"{}\" can never happen: nothing makes {}*, and the start has none",
                    reaction.name, model.species[absent->before]));
  }
  return warnings;
}

void describe(const Model& model, Value& description) {
  description["species"] = std::vector(model.species.begin() + 1, model.species.end());
  for (const Reaction& reaction : model.reactions)
    description["placements_per_cell"][reaction.name] = reaction.placements.size();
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
