#include "isobit/surface/reading/bystander_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/surface/reading/pattern_reader.hpp"
#include "isobit/surface/reading/species_reader.hpp"

namespace isobit::surface {
namespace {

constexpr std::size_t kMostCounts = 16;
constexpr std::size_t kMostRates = 1 << 22;

std::vector<Place> neighbours_of(const Placement& placement, const Lattice& lattice, int type) {
  std::vector<Place> places;
  for (const Term& term : placement.terms) {
    for (const Place& neighbour : lattice.sites[term.place.site].neighbours) {
      const Place place = neighbour.moved(term.place.cell);
      const bool suits = type == kAnyType || type == lattice.sites[place.site].type;
      if (suits && std::ranges::count(placement.terms, place, &Term::place) == 0) places.push_back(place);
    }
  }
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

// The sites that a count's `cells` name, as the reaction's one placement sees them.
std::vector<Place> listed_places(const Setting& table, const Setting& count, const Lattice& lattice) {
  if (!table.has("cells")) count["cells"].fail("needs the reaction's own `cells` to count from; add them");
  const Cell origin = std::ranges::min(read_places(table, lattice, table["cells"].items().size())).cell;
  std::vector<Place> places = read_places(count, lattice, count["cells"].items().size());
  for (Place& place : places) place.cell = place.cell - origin;
  return places;
}

// Returns the largest that the count can be.
std::size_t add_count(const Setting& table, const Setting& count, const Model& model, int stride,
                      Reaction& reaction) {
  const State state = find_species(model, count["species"].text(), count["species"]);
  std::size_t most = 0;
  for (Placement& placement : reaction.placements) {
    const std::vector<Place> places =
        count.has("cells")
            ? listed_places(table, count, model.lattice)
            : neighbours_of(placement, model.lattice, read_site_types(count, model.lattice, 1)[0]);
    for (const Place& place : places) placement.bystanders.push_back({place, state, stride});
    most = std::max(most, places.size());
  }
  return most;
}

}  // namespace

void read_bystanders(const Setting& table, const Setting& rate, const Surroundings& surroundings,
                     const Model& model, Reaction& reaction) {
  const std::vector<Setting> counts = table["count"].entries();
  if (counts.size() > kMostCounts)
    table["count"].fail(fmt::format("a reaction may have {} counts at most", kMostCounts));
  if (reaction.instant) rate.fail("cannot be instant beside a `count`; give a formula of the counts");
  const Formula formula = surroundings.formula(rate, table["count"].value().keys());
  std::size_t room = kMostRates;
  for (const Reaction& earlier : model.reactions) room -= std::min(room, earlier.rate_table.size());
  std::vector<std::size_t> most;
  std::size_t size = 1;
  for (const Setting& count : counts) {
    count.allow_only({"species", "site_types", "cells"});
    const bool is_used = formula.uses(static_cast<int>(most.size()));
    most.push_back(is_used ? add_count(table, count, model, static_cast<int>(size), reaction) : 0);
    size *= most.back() + 1;
    if (size > room)
      count.fail(
          fmt::format("the counts so far have over {} combinations; use fewer, or clusters", kMostRates));
  }
  std::vector<double> values(counts.size());
  for (std::size_t entry = 0; entry < size; ++entry) {
    for (std::size_t count = 0, rest = entry; count < counts.size(); rest /= most[count++] + 1)
      values[count] = static_cast<double>(rest % (most[count] + 1));
    reaction.rate_table.push_back(surroundings.evaluate(rate, formula, values, true));
  }
  reaction.rate = reaction.rate_table[0];
  if (size == 1) reaction.rate_table.clear();
}

}  // namespace isobit::surface
