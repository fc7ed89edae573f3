#include "isobit/reactor/drift/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isobit/reactor/drift/fuel_flow.hpp"
#include "isobit/reactor/input/constants.hpp"
#include "isobit/reactor/input/geometry.hpp"
#include "isobit/reactor/model/total.hpp"

namespace isobit::reactor {
namespace {

// Each entry of a table whose keys are materials, by material.
std::vector<std::optional<Setting>> by_material(const Setting& table, const std::vector<std::string>& names) {
  table.allow_only(names);
  std::vector<std::optional<Setting>> entries;
  entries.reserve(names.size());
  for (const std::string& name : names) entries.push_back(table.find(name));
  return entries;
}

void read_fractions(const Setting& table, const Model& model, FuelFlow& flow) {
  const std::vector<std::string>& names = flow.material_names;
  const auto fluid = table.find("fluid");
  flow.fractions.resize(names.size());
  if (!fluid) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      const bool listed = table.has("channels") && table["channels"].has(names[index]);
      if (listed || model.materials[index].fissions()) flow.fractions[index] = 1;
    }
  } else if (fluid->is_table()) {
    const auto entries = by_material(*fluid, names);
    for (std::size_t index = 0; index < names.size(); ++index) {
      const std::optional<Setting>& entry = entries[index];
      if (!entry) continue;
      flow.fractions[index] = entry->positive();
      if (flow.fractions[index] > 1)
        entry->fail("is the share of the material's volume that flows, so it must be 1 or less");
    }
  } else {
    for (const Setting& name : listed(*fluid)) flow.fractions[name.choice(names)] = 1;
  }
  const auto is_wet = [&](int material) { return material != kNone && flow.fractions[material] > 0; };
  if (std::ranges::none_of(model.geometry.materials, is_wet))
    fluid.value_or(table).fail("no material of the map flows; name one in flow.fluid");
}

// A channel's flow runs through its whole column of regions, so the fuel slows down where it has more room.
void read_channels(const Setting& table, const Geometry& geometry, FuelFlow& flow) {
  const auto speeds = by_material(table, flow.material_names);
  if (table.entries().empty()) table.fail("is empty; give the speed in a material, such as { fuel = 20 }");
  for (std::size_t index = 0; index < speeds.size(); ++index) {
    const std::optional<Setting>& speed = speeds[index];
    if (speed && flow.fractions[index] == 0) speed->fail("this material is a solid; add it to flow.fluid");
  }
  const std::size_t regions = geometry.materials.size();
  std::vector<std::optional<double>> columns(regions / geometry.count(geometry.dimensions() - 1));
  for (std::size_t region = 0; region < regions; ++region) {
    const int material = geometry.materials[region];
    const std::optional<Setting> speed = material == kNone ? std::nullopt : speeds[material];
    if (!speed) continue;
    const double density = speed->number() * flow.fractions[material];
    std::optional<double>& column = columns[region % columns.size()];
    if (column && std::fabs(*column - density) > 1e-6 * std::fabs(density)) {
      speed->fail(
          fmt::format("another material of the same channel gives it a speed of {:.7g} cm/s here; "
                      "give one speed for each channel",
                      *column / flow.fractions[material]));
    }
    column = column.value_or(density);
  }
  for (std::size_t region = 0; region < regions; ++region)
    flow.channels.push_back(columns[region % columns.size()].value_or(0));
}

flow::Domain domain_of(const Setting& root, const Model& model) {
  const Geometry& geometry = model.geometry;
  const Division division = divide(model, read_mesh(root["geometry"], model), false);
  flow::Domain domain{.dimensions = geometry.dimensions(), .radial = geometry.radial(), .metres = 0.01};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const std::vector<double>& widths = geometry.widths[axis];
    domain.axes[axis] = {.high = total(widths),
                         .cells = static_cast<int>(std::min(division.cells(axis), 1e9))};
  }
  return domain;
}

void read_field(const Setting& table, const flow::Domain& domain, FuelFlow& flow) {
  if (const auto masked = table.find("masked")) masked->choice({"solid"});
  for (const auto& component : flow.velocity.emplace(flow::read_velocity(table, domain, 0)).components) {
    const auto* file = std::get_if<flow::FileComponent>(&component);
    if (file == nullptr || file->times.size() == 1) continue;
    flow.breaks.insert(flow.breaks.end(), file->times.begin(), file->times.end());
    flow.last_time = std::min(flow.last_time, file->times.back());
  }
  std::ranges::sort(flow.breaks);
  flow.breaks.erase(std::ranges::unique(flow.breaks).begin(), flow.breaks.end());
}

void read_openings(const Setting& table, const Model& model, FuelFlow& flow) {
  const Geometry& geometry = model.geometry;
  const int first = geometry.radial() ? 1 : 0;
  std::vector<std::string> names;
  for (int face = first; face < 2 * geometry.dimensions(); ++face)
    names.push_back(geometry.axis_name(face / 2) + (face % 2 == 0 ? "_min" : "_max"));
  Value ends = Value::array();
  if (table.has("channels") || table.has("loop_time")) ends = std::vector(names.end() - 2, names.end());
  for (const Setting& name : table.get("open", ends).items()) {
    const std::size_t face = first + name.choice(names);
    if (model.boundaries[face].kind != Boundary::Kind::kLeaking)
      name.fail(name.text() +
                " is periodic or rotational, and fuel cannot cross such a face; change one of them");
    flow.open[face] = true;
  }
}

}  // namespace

std::shared_ptr<const FuelFlow> read_fuel_flow(const Setting& root, const Model& model) {
  if (!root.has("flow")) return nullptr;
  const Setting table = root["flow"];
  table.allow_only({"velocity", "channels", "fluid", "speed", "open", "loop_time", "max_correction"});
  if (!model.geometry.cartesian() && model.geometry.shape != Shape::kRz)
    table.fail("fuel can flow only in a slab, xy, xyz or rz core");
  if (!any_material(model, &Material::fissions))
    table.fail("nothing fissions, so no precursors flow; remove it");
  if (!model.lacks_families.empty()) table.fail("needs delayed neutrons, but " + model.lacks_families);
  if (table.has("velocity") == table.has("channels")) table.fail("give either [flow.velocity] or channels");

  auto flow = std::make_shared<FuelFlow>();
  flow->location = table.location();
  for (const Setting& material : root["material"].entries()) flow->material_names.push_back(material.name());
  read_fractions(table, model, *flow);
  if (table.has("channels")) {
    read_channels(table["channels"], model.geometry, *flow);
  } else {
    read_field(table["velocity"], domain_of(root, model), *flow);
  }
  read_openings(table, model, *flow);
  const Setting speed = table.get("speed", 1);
  flow->speed = speed.formula({"t"});
  if (const double start = flow->speed.evaluate({0.0}); start < 0 || !std::isfinite(start))
    speed.fail("must be 0 or more; to reverse the flow, change the sign of its velocity");
  if (table.has("loop_time")) flow->loop_time = table["loop_time"].non_negative();
  flow->max_correction = table.get("max_correction", 0.05).positive();
  return flow;
}

}  // namespace isobit::reactor
