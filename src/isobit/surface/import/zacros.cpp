#include "isobit/surface/import/zacros.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/words.hpp"
#include "isobit/surface/import/case_tree.hpp"
#include "isobit/surface/import/decks.hpp"

namespace isobit::surface {
namespace zacros {
namespace {

// Zacros counts the sites of a cell fastest, then the cells along its second vector.
Value place_of(const Line& line, std::size_t word, const Deck& deck) {
  const auto per_cell = std::ssize(deck.shifts);
  const std::int64_t number = line.integer(word, 1, per_cell * deck.size[0] * deck.size[1]) - 1;
  const std::int64_t site = number % per_cell;
  std::vector<std::int64_t> place{number / per_cell / deck.size[1], number / per_cell % deck.size[1], site};
  for (int axis = 0; axis < 2; ++axis)
    place[axis] =
        ((place[axis] + deck.shifts[site][axis]) % deck.size[axis] + deck.size[axis]) % deck.size[axis];
  return located(place, line.location);
}

Value read_random_seeds(File& file, const Line& head, Value table, Deck& deck) {
  head.require_values(2);
  table["count"] = located(head.integer(2, 0), head.location);
  while (true) {
    const Line line = file.next("end_seed_multiple");
    if (line.keyword() == "end_seed_multiple") return table;
    if (!read_geometry(line, deck, table)) line.refuse({"site_types", "neighboring", "end_seed_multiple"});
  }
}

void read_state(File& file, Deck& deck) {
  file.expect("initial_state");
  std::vector<Value> tables(deck.feet.size());  // first the given sites of each species
  for (Line line; (line = file.next("end_initial_state")).keyword() != "end_initial_state";) {
    if (line.keyword() != "seed_on_sites" && line.keyword() != "seed_multiple")
      line.refuse({"seed_on_sites", "seed_multiple", "end_initial_state"});
    const std::size_t species = deck.species.find(line, 1, "surf_specs_names");
    Value table = located(Value::table(), line.location);
    table["species"] = deck.species.in_case[species];
    if (line.keyword() == "seed_multiple") {
      tables.push_back(read_random_seeds(file, line, std::move(table), deck));
      continue;
    }
    line.require_values(1 + deck.feet[species]);
    if (tables[species].keys().empty()) tables[species] = std::move(table);
    for (std::size_t word = 2; word < line.words.size(); ++word)
      tables[species]["at"].push_back(place_of(line, word, deck));
  }
  for (Value& table : tables) {
    if (!table.keys().empty()) deck.tree["start"]["molecules"].push_back(std::move(table));
  }
}

}  // namespace

std::size_t Glossary::find(const Line& line, std::size_t word, const char* what) const {
  const std::string name = line.name(word);
  const auto found = std::ranges::find(in_deck, name);
  if (found == in_deck.end())
    line.fail(fmt::format("\"{}\" is not among the {}; {}", name, what, suggestion(name, in_deck)));
  return found - in_deck.begin();
}

std::string Deck::site_type(const Line& line, std::size_t word) const {
  std::string name = line.name(word);
  if (std::ranges::count(site_types, name) > 0) return name;
  if (!fortran_number(name))
    line.fail(fmt::format("\"{}\" is not among the site_type_names; {}", name, suggestion(name, site_types)));
  return site_types[line.integer(word, 1, std::ssize(site_types)) - 1];
}

void Deck::caution(const std::string& text) {
  Value& cautions = tree["cautions"];
  if (std::ranges::count(cautions.items(), text, &Value::text) == 0) cautions.push_back(text);
}

}  // namespace zacros

bool is_zacros_deck(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) || path.filename().string().ends_with("_input.dat");
}

Value import_zacros(const std::filesystem::path& path) {
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(path, ignored);
  const std::filesystem::path folder = is_folder ? path : path.parent_path();
  if (is_folder && !std::filesystem::exists(folder / "simulation_input.dat", ignored))
    throw InputError({path.string()},
                     "is a directory without a simulation_input.dat; name a case file or a Zacros deck");
  if (!std::filesystem::exists(path, ignored))
    throw InputError({path.string()}, "cannot be read: there is no such file");
  zacros::Deck deck;
  deck.tree.location = {(folder / "simulation_input.dat").string()};
  deck.tree["solver"] = "surface";
  const auto read = [&](const char* name, void (*reader)(zacros::File&, zacros::Deck&)) {
    zacros::File file(folder / name);
    reader(file, deck);
  };
  read("simulation_input.dat", zacros::read_simulation);
  deck.tree["patterns"]["count"] = "orderings";
  deck.tree["patterns"]["unfit"] = "skip";
  read("lattice_input.dat", zacros::read_lattice);
  read("energetics_input.dat", zacros::read_energetics);
  read("mechanism_input.dat", zacros::read_mechanism);
  if (std::filesystem::exists(folder / "state_input.dat", ignored))
    read("state_input.dat", zacros::read_state);
  return std::move(deck.tree);
}

}  // namespace isobit::surface
