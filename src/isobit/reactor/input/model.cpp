#include "isobit/reactor/input/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isobit/reactor/drift/reader.hpp"
#include "isobit/reactor/input/geometry.hpp"
#include "isobit/reactor/input/materials.hpp"
#include "isobit/reactor/input/timeline.hpp"
#include "isobit/reactor/model/total.hpp"

namespace isobit::reactor {
namespace {

Bank read_bank(const Setting& table, const Geometry& geometry) {
  if (table.name() == kAllBanks) table.fail("this name stands for all banks together; choose another");
  if (geometry.vertical_axis() == kNone) {
    table.allow_only({"insertion"});
    const double insertion = table["insertion"].non_negative();
    if (insertion > 1) table["insertion"].fail("must be from 0, withdrawn, to 1, inserted");
    return {table.name(), 1 - insertion, 0, 1};
  }
  table.allow_only({"tip", "travel"});
  const std::vector<double>& heights = geometry.widths[geometry.vertical_axis()];
  const double height = total(heights);
  const std::vector<Setting> travel = table.get("travel", std::vector{0.0, height}).items(2);
  Bank bank{table.name(), table["tip"].number(), travel[0].number(), travel[1].number()};
  if (bank.lowest >= bank.highest)
    table["travel"].fail("must be the lowest and then the highest place of the tip");
  return bank;
}

void read_rods(const Setting& table, const Materials& materials, Model& model) {
  table.allow_only({"map", "bank", "worths"});
  const Geometry& geometry = model.geometry;
  const std::vector<Setting> banks = table["bank"].entries();
  if (banks.empty()) table["bank"].fail("is empty; add a table such as [rods.bank.A]");
  for (const Setting& bank : banks) model.banks.push_back(read_bank(bank, geometry));
  const int rows = geometry.shape == Shape::kRz ? 1 : geometry.count(1);
  model.bank_map = read_map(table["map"], names_of(banks), "bank", geometry.count(0), rows).entries;
  model.rodded = materials.set.rodded;
  std::vector<bool> acts(banks.size());
  for (std::size_t region = 0; region < geometry.materials.size(); ++region) {
    const int bank = model.bank_map[region % model.bank_map.size()];
    const int material = geometry.materials[region];
    if (bank != kNone && material != kNone && materials.takes_rods[material]) acts[bank] = true;
  }
  for (std::size_t bank = 0; bank < banks.size(); ++bank) {
    if (!acts[bank])
      banks[bank].fail("changes nothing; put it in rods.map over a material that has the key rodded");
  }
}

}  // namespace

Model read_model(const Setting& root, std::vector<std::string>& warnings) {
  root.allow_only({"geometry", "boundary", "material", "feedback", "rods", "kinetics", "power", "search",
                   "flow", "transient", "run"});
  Materials materials = read_materials(root);
  Model model;
  model.groups = materials.set.plain[0].groups();
  model.geometry = read_geometry(root["geometry"], materials.names);
  read_boundaries(root.section("boundary"), model);
  if (const auto rods = root.find("rods")) read_rods(*rods, materials, model);
  model.materials = materials.set.plain;
  model.decay = materials.decay;
  model.has_beta = materials.has_beta;
  model.has_velocity = materials.lacks_velocity.empty();
  model.lacks_families = materials.lacks_families;
  model.flow = read_fuel_flow(root, model);
  if (root.has("transient"))
    model.timeline = std::make_shared<const Timeline>(read_timeline(root, materials, model));
  warnings.insert(warnings.end(), materials.notes.begin(), materials.notes.end());
  return model;
}

}  // namespace isobit::reactor
