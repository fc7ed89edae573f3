#include "isobit/surface/reading/mechanism_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isobit/formula/suggestion.hpp"
#include "isobit/surface/model/pattern.hpp"
#include "isobit/surface/reading/equation.hpp"
#include "isobit/surface/reading/lattice_reader.hpp"

namespace isobit::surface {
namespace {

constexpr int kMostReactions = 4096;

std::string without_star(const std::string& name) {
  return name.ends_with('*') ? name.substr(0, name.size() - 1) : name;
}

int index_of(std::vector<std::string>& names, const std::string& name, const Setting& where) {
  if (name == "empty" || name == "time")
    where.fail(fmt::format("the results use the name \"{}\"; choose another", name));
  auto known = std::ranges::find(names, name);
  if (known == names.end()) known = names.insert(known, name);
  return static_cast<int>(known - names.begin());
}

std::vector<int> read_types(const Setting& table, const Lattice& lattice, std::size_t count) {
  std::vector<int> types(count, kAnyType);
  const auto setting = table.find("site_types");
  for (std::size_t index = 0; setting && index < count; ++index) {
    const Setting type = setting->is_array() ? setting->items(count)[index] : *setting;
    if (!type.is_word("any")) types[index] = static_cast<int>(type.choice(lattice.site_types));
  }
  return types;
}

Pattern read_pattern(const Setting& table, const Equation& equation, Model& model) {
  const Lattice& lattice = model.lattice;
  const std::size_t count = equation.left.surface.size();
  Pattern pattern{.types = read_types(table, lattice, count)};
  for (const std::string& name : equation.left.surface)
    pattern.before.push_back(add_species(model, name, table["equation"]));
  for (const std::string& name : equation.right.surface)
    pattern.after.push_back(add_species(model, name, table["equation"]));
  const auto offsets = table.find("offsets");
  if (!offsets) {
    if (count > 2)
      table["equation"].fail(
          "has more than two sites; say where they lie, as in offsets = [[0, 0], [1, 0], [2, 0]]");
    if (table.has("symmetry")) table["symmetry"].fail("needs `offsets` to act on; add them");
    return pattern;
  }
  for (const Setting& item : offsets->items(count)) {
    const Vector offset = read_vector(item, lattice.axes, kMostReach);
    for (const Vector& earlier : pattern.offsets) {
      if (length(lattice.cartesian(offset - earlier)) < 2 * lattice.tolerance())
        item.fail("is given twice; each term needs a site of its own");
    }
    pattern.offsets.push_back(offset);
  }
  pattern.symmetry = static_cast<Symmetry>(table.get("symmetry", "all").choice({"all", "rotations", "none"}));
  return pattern;
}

void add_direction(const Setting& table, const Setting& rate, const Pattern& pattern, Reaction reaction,
                   Model& model) {
  reaction.instant = rate.is_word("instant");
  if (!reaction.instant) reaction.rate = rate.non_negative();
  if (reaction.instant && pattern.before == pattern.after)
    rate.fail("an instant reaction must change a site; give it a finite rate");
  reaction.placements = placements_of(pattern, model.lattice);
  if (reaction.placements.empty()) {
    table.fail(
        "its pattern fits nowhere on this lattice; check its offsets, which are in units of the cell's "
        "vectors, its site types and the lattice's bonds");
  }
  if (reaction.name == "time" || std::ranges::count(model.reactions, reaction.name, &Reaction::name) > 0) {
    table.fail(
        fmt::format("the name \"{}\" is taken; give this reaction a `name` of its own", reaction.name));
  }
  model.reactions.push_back(std::move(reaction));
}

bool share_a_change(const Reaction& first, const Reaction& second) {
  return first.gas == second.gas && std::ranges::any_of(first.placements, [&](const Placement& placement) {
           return std::ranges::count(second.placements, placement.terms, &Placement::terms) > 0;
         });
}

void read_reaction(const Setting& table, Model& model) {
  table.allow_only(
      {"name", "equation", "rate", "reverse_rate", "rate_law", "offsets", "symmetry", "site_types"});
  const Setting text = table["equation"];
  const Equation equation = read_equation(text);
  Pattern pattern = read_pattern(table, equation, model);
  Reaction reaction{.name = table.get("name", text.text()).text(), .location = text.location()};
  reaction.law = static_cast<RateLaw>(
      table.get("rate_law", "initial-state").choice({"initial-state", "metropolis", "glauber"}));
  const auto add_gas = [&](const std::string& name, int count) {
    const int index = index_of(model.gases, name, text);
    reaction.gas.resize(model.gases.size());
    reaction.gas[index] += count;
  };
  for (const std::string& name : equation.left.gas) add_gas(name, -1);
  for (const std::string& name : equation.right.gas) add_gas(name, 1);
  if (pattern.before == pattern.after && std::ranges::count(reaction.gas, 0) == std::ssize(reaction.gas)) {
    text.fail("changes nothing. Sites pair up from left to right, so a hop is written A* + * -> * + A*");
  }
  add_direction(table, table["rate"], pattern, reaction, model);
  if (!equation.reversible) {
    if (table.has("reverse_rate"))
      table["reverse_rate"].fail("needs a reversible equation; write it with <->");
    return;
  }
  std::swap(pattern.before, pattern.after);
  reaction.name += " (reverse)";
  for (int& count : reaction.gas) count = -count;
  const Setting reverse_rate = table["reverse_rate"];
  add_direction(table, reverse_rate, pattern, reaction, model);
  Reaction& forward = model.reactions[model.reactions.size() - 2];
  forward.reverse = static_cast<int>(model.reactions.size()) - 1;
  model.reactions.back().reverse = forward.reverse - 1;
  if (share_a_change(forward, model.reactions.back()))
    text.fail("is its own reverse, so both ways are already counted; write it with ->");
  if (forward.instant && model.reactions.back().instant)
    reverse_rate.fail("cannot be instant both ways; give it a finite rate");
}

double read_thermal_energy(const Setting& conditions, const Setting& interaction) {
  constexpr double kBoltzmann = 1.380649e-23 / 1.602176634e-19;  // eV/K, exact in the SI
  if (conditions.has("kT")) return conditions["kT"].positive();
  if (conditions.has("temperature")) return kBoltzmann * conditions["temperature"].positive();
  interaction.fail(
      "needs a temperature; under [conditions], give `temperature` in K for energies in eV, or `kT` in "
      "the energies' own unit");
}

void read_interaction(const Setting& table, double thermal_energy, Model& model) {
  constexpr int kMostShells = 20;
  table.allow_only({"species", "energy", "shell", "site_types"});
  const Lattice& lattice = model.lattice;
  const std::vector<Setting> names = table["species"].items(2);
  const std::array states{find_species(model, names[0].text(), names[0]),
                          find_species(model, names[1].text(), names[1])};
  const std::vector<int> types = read_types(table, lattice, 2);
  const double energy = table["energy"].number() / thermal_energy;
  const auto shell = table.find("shell");
  const double distance =
      shell ? lattice.shell_distance(static_cast<int>(shell->integer(1, kMostShells))) : 0;
  const auto suits = [&](int end, int site) {
    return types[end] == kAnyType || types[end] == lattice.sites[site].type;
  };
  const std::size_t known = model.pair_energies.size();
  for (int site = 0; site < lattice.sites_per_cell(); ++site) {
    for (const Place& other : shell ? lattice.places_near(site, distance) : lattice.sites[site].neighbours) {
      if (lattice.distance({{}, site}, other) < distance - lattice.tolerance()) continue;
      const bool one_way = suits(0, site) && suits(1, other.site);
      const bool other_way = suits(1, site) && suits(0, other.site) && !(one_way && states[0] == states[1]);
      if (one_way) model.pair_energies.push_back({site, states[0], other, states[1], energy});
      if (other_way) model.pair_energies.push_back({site, states[1], other, states[0], energy});
    }
  }
  if (model.pair_energies.size() == known)
    table.fail("no two sites of the lattice form this pair; check its site types and shell");
  Cluster& cluster = model.clusters.emplace_back(Cluster{table.key(), table.location(), {}});
  for (const PairEnergy& pair : std::span(model.pair_energies).subspan(known)) {
    const Term own{{{}, pair.site}, pair.state, pair.state};
    if (own.place < pair.other)
      cluster.figures.push_back(
          {{own, {pair.other, pair.other_state, pair.other_state}}, table["energy"].number()});
  }
}

}  // namespace

State add_species(Model& model, const std::string& name, const Setting& where) {
  if (name.empty()) return kEmpty;
  const int index = index_of(model.species, name, where);
  if (index >= kMostSpecies)
    where.fail(fmt::format("a surface may have {} species at most", kMostSpecies - 1));
  model.feet.resize(model.species.size(), 1);
  model.labels.resize(model.species.size(), name + "*");
  return static_cast<State>(index);
}

State find_species(const Model& model, const std::string& name, const Setting& where) {
  const std::string bare = name == "*" ? model.species[kEmpty] : without_star(name);
  const auto known = std::ranges::find(model.species, bare);
  if (known == model.species.end()) {
    where.fail(fmt::format("\"{}\" is in no equation and not in `species`; {}", name,
                           suggestion(bare, model.species)));
  }
  return static_cast<State>(known - model.species.begin());
}

Model read_model(const Setting& root) {
  Model model{.lattice = read_lattice(root["lattice"])};
  for (const Setting& name : root.get("species", Value::array()).items())
    add_species(model, without_star(name.text()), name);
  const std::vector<Setting> reactions = root["reaction"].items();
  if (reactions.empty() || reactions.size() > kMostReactions)
    root["reaction"].fail(fmt::format("there must be 1 to {} reactions", kMostReactions));
  for (const Setting& reaction : reactions) read_reaction(reaction, model);
  for (Reaction& reaction : model.reactions) reaction.gas.resize(model.gases.size());

  const Setting conditions = root.section("conditions");
  conditions.allow_only({"temperature", "kT"});
  if (conditions.entries().size() > 1)
    conditions["kT"].fail("cannot stand beside `temperature`; keep one of them");
  for (const Setting& entry : conditions.entries()) entry.positive();
  for (const Setting& interaction : root.get("interaction", Value::array()).items()) {
    model.conditions.thermal_energy = read_thermal_energy(conditions, interaction);
    read_interaction(interaction, model.conditions.thermal_energy, model);
  }
  return model;
}

}  // namespace isobit::surface
