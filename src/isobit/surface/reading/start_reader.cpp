#include "isobit/surface/reading/start_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "isobit/flow/named_array.hpp"
#include "isobit/surface/reading/exclusive_keys.hpp"
#include "isobit/surface/reading/pattern_reader.hpp"
#include "isobit/surface/reading/species_reader.hpp"

namespace isobit::surface {
namespace {

void read_coverages(const Setting& table, const Model& model, int type, std::vector<double>& coverages) {
  double total = 0;
  for (const Setting& entry : table.entries()) {
    const State state = find_species(model, entry.name(), entry);
    if (state == kEmpty) entry.fail("sites that are given to no species are empty; leave this out");
    if (model.feet[state] > 1) entry.fail("covers several sites; give its `count` under [[start.molecules]]");
    total += coverages[type * model.species_count() + state] = entry.non_negative();
  }
  if (total > 1 + 1e-12)
    table.fail(fmt::format("the coverages add up to {}; they are shares of the sites, 1 at most", total));
}

// Such as [3, 4, 0]: a cell of the lattice, and a site of it.
Place read_place(const Setting& setting, const Lattice& lattice) {
  const std::vector<Setting> numbers = setting.items(lattice.axes + 1);
  Place place{{}, static_cast<int>(numbers.back().integer(0, lattice.sites_per_cell() - 1))};
  for (int axis = 0; axis < lattice.axes; ++axis) {
    if (numbers[axis].integer(0) >= lattice.size[axis])
      setting.fail(fmt::format("is outside the lattice, whose lattice.size is {} along that axis",
                               lattice.size[axis]));
    place.cell[axis] = static_cast<int>(numbers[axis].integer());
  }
  return place;
}

// The periodic image of a place that is nearest to another.
Place image_near(const Place& place, const Place& other, const Lattice& lattice) {
  Place nearest = place;
  for (int image = 0; image < 27; ++image) {
    Cell shift{image % 3 - 1, image / 3 % 3 - 1, image / 9 - 1};
    for (int axis = 0; axis < 3; ++axis) shift[axis] *= lattice.periodic[axis] ? lattice.size[axis] : 0;
    if (lattice.distance(place.moved(shift), other) < lattice.distance(nearest, other))
      nearest = place.moved(shift);
  }
  return nearest;
}

void read_placed(const Setting& list, const Pattern& pattern, PatternReader& patterns, std::set<Place>& taken,
                 Model& model) {
  const std::size_t feet = pattern.before.size();
  if (list.items().size() % feet != 0) list.fail(fmt::format("must have {} sites for each molecule", feet));
  std::vector<Place> places;
  for (const Setting& item : list.items()) {
    const Place place = read_place(item, model.lattice);
    if (!taken.insert(place).second) item.fail("this site is taken by an earlier molecule");
    places.push_back(places.empty() ? place : image_near(place, places.back(), model.lattice));
    if (places.size() < feet) continue;
    const std::vector<Term> terms = patterns.placer().terms_at(pattern, places);
    patterns.require_room(item, terms);
    model.placed.insert(model.placed.end(), terms.begin(), terms.end());
    places.clear();
  }
}

void read_molecules(const Setting& list, Model& model) {
  constexpr std::int64_t kMostMolecules = 10'000'000;
  PatternReader patterns(model, false);
  std::set<Place> taken;
  std::int64_t room = model.lattice.site_count();
  for (const Setting& table : list.items()) {
    table.allow_only(table.has("at") ? std::vector<std::string>{"species", "at"}
                                     : with_shape_keys({"species", "count", "at"}));
    const Setting name = table["species"];
    Pattern pattern{.after = {{find_species(model, name.text(), name), {}}}};
    Molecule& molecule = pattern.after[0];
    if (molecule.state == kEmpty) name.fail("sites that are given to no species are empty; leave this out");
    const int feet = model.feet[molecule.state];
    for (int foot = 0; foot < feet; ++foot) {
      pattern.before.push_back({kEmpty, {foot}});
      molecule.sites.push_back(foot);
    }
    if (table.has("at")) {
      read_placed(table["at"], pattern, patterns, taken, model);
      continue;
    }
    const std::int64_t count = table["count"].integer(0, kMostMolecules);
    room -= count * feet;
    if (room < 0)
      table["count"].fail(
          fmt::format("the lattice has only {} sites; ask for fewer", model.lattice.site_count()));
    model.seedings.push_back(
        {table["count"].location(), count, patterns.read(table, name, feet, pattern.before, pattern.after)});
  }
}

LatticeArray read_lattice_array(const Setting& start, const Model& model) {
  constexpr std::int64_t kSitesHashed = 1 << 16;
  const Setting table = start["lattice"];
  if (!table.is_table()) table.fail(R"(must be a table such as { file = "lattice.npy" })");
  table.allow_only({"file", "variable"});
  const auto [file, array] = flow::open_named_array(table, {"lattice"});
  LatticeArray lattice{file->path(), array->name, SpeciesKey::usual(model, table.key(), table.location())};
  if (const auto names = start.find("species")) {
    if (names->items().empty()) names->fail("is empty; name the species of each number, from 0");
    lattice.key.states.clear();
    for (const Setting& name : names->items())
      lattice.key.states.push_back(find_species(model, name.text(), name));
  }
  lattice.key.require_shape(model.lattice, array->shape);
  const Elements first = file->read_range(*array, 0, std::min(kSitesHashed, array->size()));
  for (const State state : lattice.key.decode(model, to_doubles(first)))
    lattice.stamp = (lattice.stamp ^ state) * 0x100000001B3;
  return lattice;
}

}  // namespace

Start read_start(const Setting& table, Model& model) {
  table.allow_only({"coverage", "molecules", "result", "lattice", "species"});
  if (table.has("species") && !table.has("lattice"))
    table["species"].fail("names the numbers of start.lattice; add that, or leave this out");
  std::vector<Setting> ways = table.entries();
  std::erase_if(ways, [](const Setting& way) { return way.name() == "species"; });
  if (ways.size() > 1) refuse_beside(table, ways[0].name(), {ways[1].name()});
  if (table.has("molecules")) read_molecules(table["molecules"], model);
  Start start;
  if (table.has("lattice")) start.array = read_lattice_array(table, model);
  if (const auto result = table.find("result")) {
    if (model.has_poses())
      result->fail(
          "a result does not say which feet belong together, so molecules on several sites cannot start from "
          "one");
    start.result = find_earlier_result(result->path(), result->location(), model.lattice);
    for (const std::string& name : start.result->species) {
      start.result->states.push_back(start.result->states.empty() ? kEmpty
                                                                  : add_species(model, name, *result));
    }
  }
  start.coverages.resize(model.census_size());
  const Setting coverage = table.section("coverage");
  const std::vector<std::string>& types = model.lattice.site_types;
  const bool by_type = std::ranges::any_of(coverage.entries(), &Setting::is_table);
  if (by_type) coverage.allow_only(types);
  for (int type = 0; type < std::ssize(types); ++type) {
    read_coverages(by_type ? coverage.section(types[type]) : coverage, model, type, start.coverages);
  }
  return start;
}

}  // namespace isobit::surface
