#include "isobit/reactor/input/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include "isobit/reactor/input/constants.hpp"

namespace isobit::reactor {
namespace {

constexpr std::size_t kMostPoints = 100'000;

template <class Convert>
Curve read_curve(const Setting& table, const char* key, double initial, const Convert& convert) {
  table.allow_only({"time", key});
  Curve curve{.initial = initial};
  const std::vector<Setting> times = listed(table["time"]);
  if (times.empty() || times.size() > kMostPoints)
    table["time"].fail(fmt::format("has {} times; give from 1 to {}", times.size(), kMostPoints));
  for (const Setting& time : times) {
    if (!curve.times.empty() && time.number() < curve.times.back())
      time.fail("is before the time that it follows; put the points in order");
    curve.times.push_back(time.non_negative());
  }
  for (const Setting& value : listed(table[key])) curve.values.push_back(convert(value));
  if (curve.values.size() != times.size()) {
    table[key].fail(
        fmt::format("has {} values for {} times; give one for each", curve.values.size(), times.size()));
  }
  return curve;
}

std::vector<Curve> read_positions(const Setting& rods, const Model& model) {
  std::vector<std::string> names;
  names.reserve(model.banks.size());
  for (const Bank& bank : model.banks) names.push_back(bank.name);
  if (names.empty() && !rods.entries().empty()) rods.fail("the core has no rods; add [rods]");
  rods.allow_only(names);
  std::vector<Curve> curves;
  for (const Bank& bank : model.banks) {
    if (!rods.has(bank.name)) {
      curves.push_back({.initial = bank.position});
    } else if (model.geometry.vertical_axis() != kNone) {
      curves.push_back(
          read_curve(rods[bank.name], "tip", bank.position, [](const Setting& tip) { return tip.number(); }));
    } else {
      curves.push_back(read_curve(rods[bank.name], "insertion", bank.position, [](const Setting& insertion) {
        if (insertion.non_negative() > 1) insertion.fail("must be from 0, withdrawn, to 1, inserted");
        return 1 - insertion.number();
      }));
    }
  }
  return curves;
}

// The [feedback.NAME] that a transient acts through.
Setting quantity_named(const Setting& root, const Materials& materials, const std::string& name,
                       const Setting& where) {
  if (!root.section("feedback").has(name))
    where.fail(fmt::format("add [feedback.{}] with its initial value and a reference", name));
  if (!materials.follows(name)) where.fail(fmt::format("changes nothing; give a material a change.{}", name));
  return root["feedback"][name];
}

Heating read_heating(const Setting& root, const Materials& materials, const Model& model) {
  const Setting table = root["transient"]["heating"];
  table.allow_only({"feedback", "heat_capacity"});
  const std::string name = table["feedback"].text();
  const Setting quantity = quantity_named(root, materials, name, table["feedback"]);
  if (root["transient"].section("feedback").has(name))
    table["feedback"].fail("is also given in time under transient.feedback; remove one of them");
  if (!root.section("power").has("watts") && !any_material(model, &Material::emits))
    table.fail("needs the initial power; add watts to [power]");
  Heating heating{table["heat_capacity"].positive(), quantity["value"].non_negative(),
                  has_square_root_law(quantity), materials.raised(name)};
  for (std::size_t index = 0; index < model.materials.size(); ++index) {
    if (heating.warmer.plain[index].diffusion == model.materials[index].diffusion) continue;
    const Setting material = root["material"].entries()[index];
    material.fail(
        fmt::format("heating cannot change diffusion or transport; take it out of change.{}", name));
  }
  return heating;
}

// Constants are linear, or at least monotonic, between points, so that is where they are at their least.
void check_materials(const Timeline& timeline, const Model& model) {
  MaterialSet set{model.materials, model.rodded};
  for (const double time : timeline.quantities.empty() ? std::vector<double>() : timeline.breaks()) {
    try {
      timeline.set_materials(values_at(timeline.quantities, time), set);
      timeline.set_materials(values_at(timeline.quantities, std::nextafter(time, HUGE_VAL)), set);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} (at {} s of the transient)", error.what(), time));
    }
  }
}

}  // namespace

Timeline read_timeline(const Setting& root, const Materials& materials, const Model& model) {
  const Setting table = root["transient"];
  if (!model.lacks_families.empty()) table.fail(model.lacks_families);
  if (model.decay.empty()) table.fail("needs fuel with delayed neutrons; give a material a nu_fission");
  if (!materials.lacks_velocity.empty()) table.fail(materials.lacks_velocity);
  Timeline timeline{.positions = read_positions(table.section("rods"), model)};
  std::vector<std::string> names;
  for (const Setting& entry : table.section("feedback").entries()) {
    const Setting quantity = quantity_named(root, materials, entry.name(), entry);
    const bool positive = has_square_root_law(quantity);
    timeline.quantities.push_back(
        read_curve(entry, "value", quantity["value"].number(),
                   [&](const Setting& value) { return positive ? value.non_negative() : value.number(); }));
    names.push_back(entry.name());
  }
  timeline.set_materials = materials.setter(names);
  if (table.has("heating")) timeline.heating = read_heating(root, materials, model);
  check_materials(timeline, model);
  return timeline;
}

}  // namespace isobit::reactor
