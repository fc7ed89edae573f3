#include "isobit/surface/reading/energy_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/surface/reading/lattice_reader.hpp"
#include "isobit/surface/reading/species_reader.hpp"

namespace isobit::surface {
namespace {

constexpr std::size_t kMostPairs = 2'000'000;

void read_interaction(const Setting& table, double thermal_energy, const PatternReader& patterns,
                      Model& model) {
  constexpr int kMostShells = 20;
  table.allow_only({"species", "energy", "shell", "site_types"});
  const Lattice& lattice = model.lattice;
  const std::vector<Setting> names = table["species"].items(2);
  const std::array states{find_species(model, names[0].text(), names[0]),
                          find_species(model, names[1].text(), names[1])};
  if (model.feet[states[0]] + model.feet[states[1]] > 2)
    table["species"].fail("a molecule on several sites needs a [[cluster]], which says how it lies");
  const std::vector<int> types = read_site_types(table, lattice, 2);
  const double energy = table["energy"].number();
  const auto shell = table.find("shell");
  if (shell) require_distances(*shell, lattice);
  const double distance =
      shell ? lattice.shell_distance(static_cast<int>(shell->integer(1, kMostShells))) : 0;
  const auto suits = [&](int end, int site) {
    return types[end] == kAnyType || types[end] == lattice.sites[site].type;
  };
  Cluster cluster{table.key(), table.location(), {}};
  const auto add = [&](int site, State state, const Place& other, State other_state) {
    model.pair_energies.push_back({site, state, other, other_state, energy / thermal_energy});
    if (model.pair_energies.size() > kMostPairs)
      table.fail(fmt::format("a unit cell may have {} interacting pairs at most", kMostPairs / 2));
    if (other < Place{{}, site}) return;
    cluster.figures.push_back({{{{{}, site}, state, state}, {other, other_state, other_state}}, energy});
    if (energy != 0) patterns.require_room(table, cluster.figures.back().terms);
  };
  const double nearest = distance - lattice.tolerance();
  for (int site = 0; site < lattice.sites_per_cell(); ++site) {
    for (const Place& other : shell ? lattice.places_near(site, distance) : lattice.sites[site].neighbours) {
      if (lattice.distance({{}, site}, other) < nearest) continue;
      const bool one_way = suits(0, site) && suits(1, other.site);
      const bool other_way = suits(1, site) && suits(0, other.site) && !(one_way && states[0] == states[1]);
      if (one_way) add(site, states[0], other, states[1]);
      if (other_way) add(site, states[1], other, states[0]);
    }
  }
  if (cluster.figures.empty())
    table.fail("no two sites of the lattice form this pair; check its site types and shell");
  if (energy != 0) model.clusters.push_back(std::move(cluster));
}

void add_pair(const Figure& figure, double thermal_energy, Model& model) {
  for (int end = 0; end < 2; ++end) {
    const Term& own = figure.terms[end];
    const Term& other = figure.terms[1 - end];
    model.pair_energies.push_back({own.place.site, own.before, other.place.moved(Cell{} - own.place.cell),
                                   other.before, figure.energy / thermal_energy});
  }
}

void read_cluster(const Setting& table, double thermal_energy, PatternReader& patterns, Model& model) {
  table.allow_only(with_shape_keys({"name", "pattern", "energy", "multiplicity"}));
  const Setting text = table["pattern"];
  const Equation::Side side = read_side(text, text.text());
  if (!side.gas.empty()) text.fail("has a gas; give its `energy` under [gas]");
  const std::vector<Molecule> molecules = molecules_of(side, model, text);
  const double energy = table["energy"].number();
  const double multiplicity = table.has("multiplicity") ? table["multiplicity"].positive() : 0;
  Cluster cluster{table.get("name", text.text()).text(), text.location(), {}};
  for (Placement& placement : patterns.read(table, text, side.site_count, molecules, molecules)) {
    const double times = multiplicity > 0 ? placement.weight / multiplicity : 1;
    if (times != 1) cluster.miscount = times;
    cluster.figures.push_back({std::move(placement.terms), times * energy});
    if (cluster.figures.back().terms.size() == 2) add_pair(cluster.figures.back(), thermal_energy, model);
  }
  if (energy != 0 && !cluster.figures.empty()) model.clusters.push_back(std::move(cluster));
}

}  // namespace

void read_energies(const Setting& root, const Surroundings& surroundings, PatternReader& patterns,
                   Model& model) {
  for (const std::string_view key : {"interaction", "cluster"}) {
    const Setting list = root.get(key, Value::array());
    if (list.value().items().size() > kMostPatterns)
      list.fail(fmt::format("there may be {} at most", kMostPatterns));
    for (const Setting& table : list.items()) {
      if (key == "cluster") {
        read_cluster(table, surroundings.thermal_energy(table), patterns, model);
      } else {
        read_interaction(table, surroundings.thermal_energy(table), patterns, model);
      }
    }
  }
}

}  // namespace isobit::surface
