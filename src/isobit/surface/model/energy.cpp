#include "isobit/surface/model/energy.hpp"

#include <algorithm>

#include "isobit/surface/model/pattern.hpp"

namespace isobit::surface {
namespace {

// A bit for each species, which some share, and always that of the empty site.
std::uint64_t species_in(const std::vector<Term>& terms) {
  std::uint64_t bits = 1;
  for (const Term& term : terms) bits |= std::uint64_t{1} << term.before % 64;
  return bits;
}

}  // namespace

LoneEnergy::LoneEnergy(const Model& model) {
  for (const Cluster& cluster : model.clusters) {
    for (const Figure& figure : cluster.figures) {
      for (const Term& term : figure.terms)
        uses_[{term.place.site, term.before, term.pose_before}].push_back(
            {&figure, term.place.cell, species_in(figure.terms)});
    }
  }
}

// Of the figures that include a changing site. Each is counted at the first such site.
double LoneEnergy::before(const std::vector<Term>& terms) const {
  const std::uint64_t absent = ~species_in(terms);
  double energy = 0;
  for (auto own = terms.begin(); own != terms.end(); ++own) {
    const auto uses = uses_.find({own->place.site, own->before, own->pose_before});
    if (!own->changes() || uses == uses_.end()) continue;
    for (const auto& [figure, cell, species] : uses->second) {
      if ((species & absent) != 0) continue;
      const Cell shift = own->place.cell - cell;
      const auto holds = [&](const Term& wanted) {
        const auto term = std::ranges::find(terms, wanted.place.moved(shift), &Term::place);
        if (term == terms.end()) return wanted.before == kEmpty;
        return term->before == wanted.before && term->pose_before == wanted.pose_before &&
               (term >= own || !term->changes());
      };
      if (std::ranges::all_of(figure->terms, holds)) energy += figure->energy;
    }
  }
  return energy;
}

double LoneEnergy::change(const std::vector<Term>& terms) const {
  return uses_.empty() ? 0 : before(reversed(terms)) - before(terms);
}

}  // namespace isobit::surface
