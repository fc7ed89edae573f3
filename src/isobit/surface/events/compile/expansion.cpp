#include "isobit/surface/events/compile/expansion.hpp"

#include <algorithm>

namespace isobit::surface::events {

void Expansion::add(std::vector<Need>& needs, double energy) {
  if (needs.empty()) {
    constant += energy;
  } else if (needs.size() == 1) {
    std::vector<double>& row = singles[needs[0].place];
    row.resize(std::max<std::size_t>(row.size(), needs[0].code + 1));
    row[needs[0].code] += energy;
  } else {
    // Molecules are rarer than empty sites, so they end a walk sooner.
    std::ranges::sort(needs, {}, [](const Need& need) { return std::pair(need.code == kEmpty, need); });
    multiples[needs] += energy;
  }
}

bool Side::meets(std::span<const Need> needs, std::size_t first, std::vector<Need>& outside) const {
  outside.clear();
  return std::ranges::all_of(needs, [&](const Need& need) {
    const std::size_t own = std::ranges::find(move.places, need.place) - move.places.begin();
    if (own == codes.size()) outside.push_back(need);
    return own == codes.size() || (codes[own] == need.code && counts(own, first));
  });
}

Figures::Figures(const Torus& torus, std::vector<Product> products)
    : torus_(torus), products_(std::move(products)) {
  for (const Product& figure : products_) {
    for (const Need& need : figure.needs) {
      Uses& uses = uses_[{need.place.site, need.code}];
      uses.all.emplace_back(&figure, &need);
      if (figure.needs.size() != 2) uses.rest.emplace_back(&figure, &need);
    }
  }
  for (auto& [key, uses] : uses_) {
    for_each_of(uses.all, {{.site = key.first}, key.second},
                [&pairs = uses.pairs](double energy, std::vector<Need>& others) {
                  if (others.size() == 1) pairs.add(others, energy);
                });
  }
}

const Figures::Uses& Figures::uses_of(const Need& need) const {
  static const Uses none;
  const auto found = uses_.find({need.place.site, need.code});
  return found == uses_.end() ? none : found->second;
}

void Figures::add_pairs(const Side& side, std::size_t term, Expansion& expansion) const {
  const std::vector<Place>& places = side.move.places;
  for (const auto& [other, energies] : uses_of({places[term], side.codes[term]}).pairs.singles) {
    const Place place = torus_.fold(other.moved(places[term].cell));
    const std::size_t own = std::ranges::find(places, place) - places.begin();
    if (own == places.size()) {
      std::vector<double>& row = expansion.singles[place];
      row.resize(std::max(row.size(), energies.size()));
      for (std::size_t code = 0; code < energies.size(); ++code) row[code] += side.sign * energies[code];
    } else if (side.counts(own, term) && side.codes[own] < energies.size()) {
      expansion.constant += side.sign * energies[side.codes[own]];
    }
  }
}

Expansion Figures::followed_by(const Move& move) const {
  Expansion expansion;
  std::vector<Need> outside;
  for (const Side& side : sides_followed(move)) {
    for (std::size_t term = 0; term < move.places.size(); ++term) {
      if (!move.changes(term)) continue;
      const Need need{move.places[term], side.codes[term]};
      for_each_of(uses_of(need).rest, need, [&](double energy, std::span<const Need> others) {
        if (side.meets(others, term, outside)) expansion.add(outside, side.sign * energy);
      });
      add_pairs(side, term, expansion);
    }
  }
  return expansion;
}

std::vector<Side> sides_followed(const Move& move) {
  std::vector<Side> sides;
  if (move.follows != Move::Follows::kNone) sides.push_back(Side::before(move));
  if (move.follows == Move::Follows::kChange) sides.push_back(Side::after(move));
  return sides;
}

}  // namespace isobit::surface::events
