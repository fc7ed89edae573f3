#include "isobit/surface/reading/pattern_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isobit/io/words.hpp"
#include "isobit/surface/model/refusals.hpp"
#include "isobit/surface/reading/exclusive_keys.hpp"
#include "isobit/surface/reading/lattice_reader.hpp"
#include "isobit/surface/reading/species_reader.hpp"

namespace isobit::surface {
namespace {

bool has_type(const Lattice& lattice, const Setting& type) {
  return std::ranges::count(lattice.site_types, type.text()) > 0;
}

std::vector<Setting> type_settings(const Setting& table, std::size_t count) {
  const Setting types = table.get("site_types", "any");
  return types.spread(count);
}

std::vector<Vector> read_offsets(const Setting& list, const Lattice& lattice, std::size_t count) {
  require_distances(list, lattice);
  std::vector<Vector> offsets;
  for (const Setting& item : list.items(count)) {
    const Vector offset = read_vector(item, lattice.axes, kMostReach);
    for (const Vector& earlier : offsets) {
      if (length(lattice.cartesian(offset - earlier)) < 2 * lattice.tolerance())
        item.fail("is given twice; each term needs a site of its own");
    }
    offsets.push_back(offset);
  }
  return offsets;
}

// The sites of a word such as "1-2" in `setting`, of which there must be `wanted`.
std::vector<int> read_sites(const Setting& setting, std::string_view word, std::size_t wanted, int count) {
  std::vector<int> sites = site_numbers(word, '-', count);
  const auto repeats = [&](int site) { return std::ranges::count(sites, site) > 1; };
  if (sites.size() != wanted || std::ranges::any_of(sites, repeats)) {
    setting.fail(fmt::format("\"{}\" must be {} different sites from 1 to {}, as in \"{}\"", word, wanted,
                             count, wanted == 2 ? "1-2" : "1-2-3"));
  }
  return sites;
}

void read_bonds(const Setting& setting, Shape& shape) {
  for (const std::string_view word : words_of(setting.text(), " \t\r\n,")) {
    const std::vector<int> ends = read_sites(setting, word, 2, static_cast<int>(shape.types.size()));
    const std::array bond{std::ranges::min(ends), std::ranges::max(ends)};
    if (std::ranges::count(shape.bonds, bond) == 0) shape.bonds.push_back(bond);
  }
  if (bonded_order(shape).size() < shape.types.size())
    setting.fail(fmt::format("must join all {} sites of the pattern into one piece", shape.types.size()));
}

void read_angles(const Setting& table, const Lattice& lattice, Shape& shape) {
  const auto count = static_cast<int>(shape.types.size());
  const auto degrees = [](const Setting& entry) {
    if (std::fabs(entry.number()) > 360) entry.fail("is in degrees, and must be from -360 to 360");
    return entry.number();
  };
  for (const Setting& entry : table.section("angles").entries()) {
    const std::vector<int> sites = read_sites(entry, entry.name(), 3, count);
    shape.angles.push_back({{sites[0], sites[1], sites[2]}, degrees(entry)});
  }
  for (const Setting& entry : table.section("directions").entries()) {
    if (lattice.axes == 3) entry.fail("has no meaning on a lattice with three axes; give `offsets`");
    const std::vector<int> sites = read_sites(entry, entry.name(), 2, count);
    shape.angles.push_back({{Angle::kXAxis, sites[0], sites[1]}, degrees(entry)});
  }
}

Shape read_shape(const Setting& table, const Setting& text, const Lattice& lattice, std::size_t count) {
  Shape shape{.types = read_site_types(table, lattice, count)};
  shape.symmetry = static_cast<Symmetry>(table.get("symmetry", "all").choice({"all", "rotations", "none"}));
  if (table.has("cells")) {
    refuse_beside(table, "cells", {"offsets", "bonds", "angles", "directions", "symmetry"});
    shape.places = read_places(table, lattice, count);
    for (const Place& place : shape.places) {
      if (std::ranges::count(shape.places, place) > 1)
        table["cells"].fail("names one site twice; each term needs a site of its own");
    }
  } else if (table.has("offsets")) {
    refuse_beside(table, "offsets", {"bonds", "angles", "directions"});
    shape.offsets = read_offsets(table["offsets"], lattice, count);
  } else {
    if (count > 2 && !table.has("bonds")) {
      text.fail(
          R"(has more than two sites; say where they lie, as in bonds = "1-2 2-3" or offsets = [[0, 0], [1, 0], [2, 0]])");
    }
    read_bonds(table.get("bonds", count == 2 ? "1-2" : ""), shape);
    read_angles(table, lattice, shape);
    if (table.has("symmetry") && (shape.angles.empty() || shape.symmetry == Symmetry::kNone))
      table["symmetry"].fail(R"(needs `offsets` to act on, or for "rotations" `angles`; add them)");
  }
  return shape;
}

}  // namespace

std::vector<std::string> with_shape_keys(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"site_types", "offsets", "symmetry", "bonds", "angles", "directions", "cells"});
  return keys;
}

std::vector<int> read_site_types(const Setting& table, const Lattice& lattice, std::size_t count) {
  std::vector<int> types;
  for (const Setting& type : type_settings(table, count)) {
    const bool is_any = type.is_word("any") && !(table.has("site_types") && has_type(lattice, type));
    types.push_back(is_any ? kAnyType : static_cast<int>(type.choice(lattice.site_types)));
  }
  return types;
}

std::vector<Place> read_places(const Setting& table, const Lattice& lattice, std::size_t count) {
  const std::vector<int> types = read_site_types(table, lattice, count);
  std::vector<Place> places;
  for (const Setting& cell : table["cells"].items(count)) {
    const int type = types[places.size()];
    const auto suits = [&](const UnitSite& site) { return type == kAnyType || site.type == type; };
    if (std::ranges::count_if(lattice.sites, suits) != 1)
      cell.fail("needs `site_types` that each occur once in the cell, to tell which site is meant");
    const auto site = static_cast<int>(std::ranges::find_if(lattice.sites, suits) - lattice.sites.begin());
    places.push_back({read_cell(cell, lattice.axes), site});
  }
  return places;
}

std::vector<Molecule> molecules_of(const Equation::Side& side, const Model& model, const Setting& where) {
  std::vector<Molecule> molecules;
  for (const auto& [name, sites] : side.surface) {
    if (name != kWildcard)
      molecules.push_back({find_species(model, name + std::string(sites.size(), '*'), where), sites});
  }
  if (molecules.empty()) where.fail("needs a site that is not a ?");
  return molecules;
}

void PatternReader::require_room(const Setting& where, const std::vector<Term>& terms) const {
  for (const Term& term : terms) {
    const Cell gap = term.place.cell - terms[0].place.cell;
    if (std::max(std::ranges::max(gap), -std::ranges::min(gap)) > 2 * kMostReach)
      where.fail(
          fmt::format("its sites are more than {} cells apart; use a larger unit cell", 2 * kMostReach));
  }
  if (meets_itself(terms, model_->lattice)) where.fail(kMeetsItself);
}

std::vector<Placement> PatternReader::read(const Setting& table, const Setting& text, int sites,
                                           std::vector<Molecule> before, std::vector<Molecule> after) {
  const Lattice& lattice = model_->lattice;
  const auto is_absent = [&](const Setting& type) {
    return !type.is_word("any") && !has_type(lattice, type);
  };
  std::optional<std::vector<Placement>> placements{std::in_place};
  if (!skips_ || std::ranges::none_of(type_settings(table, sites), is_absent))
    placements =
        placer_.placements_of({read_shape(table, text, lattice, sites), std::move(before), std::move(after)});
  if (!placements) {
    table.fail(
        "the patterns up to this one lie on the lattice in too many ways, over a million sites' worth; "
        "narrow them with site types, more bonds or angles");
  }
  const std::string name = table.get("name", text.text()).text();
  const auto wraps = [&](const Placement& placement) { return meets_itself(placement.terms, lattice); };
  if (skips_ && std::erase_if(*placements, wraps) > 0) {
    model_->cautions.push_back(
        fmt::format("\"{}\" is left out where it meets itself around this small lattice", name));
  } else if (placements->empty() && !skips_) {
    table.fail(
        "its pattern fits nowhere on this lattice; check its site types, its bonds and angles or its "
        "offsets, which are in units of the cell's vectors, and the lattice's bonds");
  } else if (placements->empty()) {
    model_->cautions.push_back(fmt::format("\"{}\" fits nowhere on this lattice, and is left out", name));
  }
  for (const Placement& placement : *placements) require_room(text, placement.terms);
  return *std::move(placements);
}

}  // namespace isobit::surface
