#include "isobit/surface/model/pattern.hpp"

#include <algorithm>
#include <cmath>

namespace isobit::surface {
namespace {

// A rotation or a mirror, as the images of the cell's vectors.
using Turn = std::array<Vector, 3>;

Vector turned(const Turn& turn, const Vector& in_cell_vectors) {
  return Lattice{.vectors = turn}.cartesian(in_cell_vectors);
}

bool keeps_angles(const Lattice& lattice, const Turn& turn, int axis) {
  for (int other = 0; other < axis; ++other) {
    const double side = length(lattice.vectors[axis] - lattice.vectors[other]);
    if (std::fabs(length(turn[axis] - turn[other]) - side) > lattice.tolerance()) return false;
  }
  return true;
}

// Whether the turn, with site 0 carried to `origin`, puts the sites of the nearest cells on sites.
bool keeps_sites(const Lattice& lattice, const Turn& turn, const Vector& origin) {
  for (const UnitSite& site : lattice.sites) {
    const Vector image = origin + turned(turn, site.position - lattice.sites[0].position);
    if (!lattice.place_at(image)) return false;
    for (int axis = 0; axis < lattice.axes; ++axis) {
      if (!lattice.place_at(image + turn[axis]) || !lattice.place_at(image - turn[axis])) return false;
    }
  }
  return true;
}

void complete_turns(const Lattice& lattice, int site, Turn turn, int axis, std::vector<Turn>& turns) {
  const Vector origin = lattice.position({{}, site});
  if (axis == lattice.axes) {
    const auto same = [&](const Turn& known) {
      return length(known[0] - turn[0]) + length(known[1] - turn[1]) + length(known[2] - turn[2]) <
             3 * lattice.tolerance();
    };
    if (std::ranges::none_of(turns, same) && keeps_sites(lattice, turn, origin)) turns.push_back(turn);
    return;
  }
  const double side = length(lattice.vectors[axis]);
  const double shortest = side - lattice.tolerance();
  for (const Place& place : lattice.places_near(site, side)) {
    turn[axis] = lattice.position(place) - origin;
    if (length(turn[axis]) > shortest && keeps_angles(lattice, turn, axis)) {
      complete_turns(lattice, site, turn, axis + 1, turns);
    }
  }
}

// The point group of the sites' positions. It does not depend on the choice of the unit cell.
std::vector<Turn> turns_of(const Lattice& lattice, Symmetry symmetry) {
  std::vector<Turn> turns{lattice.vectors};
  if (symmetry == Symmetry::kNone) return turns;
  for (int site = 0; site < lattice.sites_per_cell(); ++site) {
    complete_turns(lattice, site, lattice.vectors, 0, turns);
  }
  if (symmetry == Symmetry::kRotations) {
    const auto is_right_handed = [](const Turn& turn) {
      return triple_product(turn[0], turn[1], turn[2]) > 0;
    };
    std::erase_if(
        turns, [&](const Turn& turn) { return is_right_handed(turn) != is_right_handed(lattice.vectors); });
  }
  return turns;
}

// The sites of the pattern's terms, in order, for every way to lay it down with the first in cell 0.
std::vector<std::vector<Place>> layouts_of(const Pattern& pattern, const Lattice& lattice) {
  std::vector<std::vector<Place>> layouts;
  const std::vector<Turn> turns =
      pattern.offsets.empty() ? std::vector<Turn>{} : turns_of(lattice, pattern.symmetry);
  for (int site = 0; site < lattice.sites_per_cell(); ++site) {
    const Place first{{}, site};
    if (pattern.before.size() == 1) {
      layouts.push_back({first});
    } else if (pattern.offsets.empty()) {
      for (const Place& neighbour : lattice.sites[site].neighbours) layouts.push_back({first, neighbour});
    }
    for (const Turn& turn : turns) {
      std::vector<Place> places;
      for (const Vector& offset : pattern.offsets) {
        const auto place =
            lattice.place_at(lattice.position(first) + turned(turn, offset - pattern.offsets[0]));
        if (place) places.push_back(*place);
      }
      if (places.size() == pattern.offsets.size()) layouts.push_back(places);
    }
  }
  return layouts;
}

}  // namespace

std::vector<Term> seen_from(std::vector<Term> terms, Cell cell) {
  for (Term& term : terms) term.place.cell = term.place.cell - cell;
  return terms;
}

std::vector<Term> normal_form(std::vector<Term> terms) {
  std::ranges::sort(terms);
  return seen_from(terms, terms[0].place.cell);
}

std::vector<Placement> placements_of(const Pattern& pattern, const Lattice& lattice) {
  const std::size_t size = pattern.before.size();
  const std::size_t anchor =
      (std::ranges::mismatch(pattern.before, pattern.after).in1 - pattern.before.begin()) % size;
  std::vector<Placement> placements;
  for (const std::vector<Place>& places : layouts_of(pattern, lattice)) {
    std::vector<Term> terms;
    for (std::size_t index = 0; index < size; ++index) {
      const int type = pattern.types[index];
      if (type != kAnyType && type != lattice.sites[places[index].site].type) break;
      terms.push_back({places[index], pattern.before[index], pattern.after[index]});
    }
    if (terms.size() < size) continue;
    const auto rank = static_cast<int>(
        std::ranges::count_if(terms, [&](const Term& term) { return term < terms[anchor]; }));
    terms = normal_form(terms);
    auto known = std::ranges::find(placements, terms, &Placement::terms);
    if (known == placements.end()) known = placements.insert(known, {terms, {}});
    if (std::ranges::count(known->anchors, rank) == 0) known->anchors.push_back(rank);
  }
  return placements;
}

}  // namespace isobit::surface
