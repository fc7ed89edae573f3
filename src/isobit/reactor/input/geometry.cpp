#include "isobit/reactor/input/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isobit/reactor/input/constants.hpp"

namespace isobit::reactor {
namespace {

// The axes along which a case gives widths.
std::vector<int> measured_axes(const Geometry& geometry) {
  std::vector<int> axes;
  for (int axis = geometry.hexagonal() ? 2 : 0; axis < geometry.dimensions(); ++axis) axes.push_back(axis);
  return axes;
}

std::vector<std::string> known_keys(const Geometry& geometry) {
  std::vector<std::string> keys{"kind", "map", "maps", "layers", "mesh", "cells", "buckling"};
  for (const int axis : measured_axes(geometry)) keys.push_back(geometry.axis_name(axis));
  if (geometry.hexagonal()) keys.insert(keys.end(), {"pitch", "cuts"});
  if (geometry.radial()) keys.emplace_back("spacing");
  return keys;
}

std::vector<double> read_widths(const Setting& list) {
  std::vector<double> widths;
  for (const Setting& item : listed(list)) widths.push_back(item.positive());
  if (widths.empty()) list.fail("is empty; give the width of each region in cm");
  return widths;
}

std::vector<Setting> map_of_each_layer(const Setting& table, std::size_t layers) {
  if (const auto map = table.find("map")) {
    if (table.has("maps") || table.has("layers")) map->fail("give either map, or maps and layers");
    return {layers, *map};
  }
  if (!table.has("maps")) table.fail("\"map\" is missing; add it, or [geometry.maps] and layers");
  const std::vector<Setting> maps = table["maps"].entries();
  if (maps.size() == 1 && !table.has("layers")) return {layers, maps[0]};
  Names names;
  for (const Setting& map : maps) names.emplace(map.name(), static_cast<int>(names.size()));
  std::vector<Setting> chosen;
  for (const Setting& name : table["layers"].items(layers))
    chosen.push_back(maps[number_of(names, name.text(), "map", name)]);
  return chosen;
}

void read_widest(const Setting& mesh, const Geometry& geometry, MeshRequest& request) {
  std::vector<int> axes = measured_axes(geometry);
  if (geometry.hexagonal()) axes.insert(axes.begin(), 0);
  const std::vector<Setting> widths = mesh.spread(axes.size());
  for (std::size_t index = 0; index < axes.size(); ++index)
    request.widest[axes[index]] = widths[index].positive();
}

void read_cells(const Setting& cells, const Geometry& geometry, MeshRequest& request) {
  std::vector<std::string> names;
  for (const int axis : measured_axes(geometry)) names.push_back(geometry.axis_name(axis));
  cells.allow_only(names);
  for (const int axis : measured_axes(geometry)) {
    for (const Setting& count : cells[geometry.axis_name(axis)].items(geometry.count(axis))) {
      request.cells[axis].push_back(static_cast<double>(count.integer(1)));
    }
  }
}

}  // namespace

Geometry read_geometry(const Setting& table, const Names& materials) {
  Geometry geometry;
  // So that a misspelt "kind" is named as such.
  if (!table.has("kind"))
    table.allow_only({"kind", "x", "y", "z", "r", "map", "maps", "layers", "mesh", "cells", "buckling",
                      "pitch", "cuts", "spacing"});
  geometry.shape = static_cast<Shape>(
      table["kind"].choice({"slab", "cylinder", "sphere", "xy", "xyz", "rz", "hexagonal", "hexagonal-z"}));
  table.allow_only(known_keys(geometry));
  geometry.widths.fill({1});
  for (const int axis : measured_axes(geometry))
    geometry.widths[axis] = read_widths(table[geometry.axis_name(axis)]);
  std::array size{geometry.count(0), geometry.count(1)};
  if (geometry.hexagonal()) {
    geometry.pitch = table["pitch"].positive();
    size = {0, 0};
  }
  for (const Setting& layer : map_of_each_layer(table, geometry.count(2))) {
    const RegionMap map = read_map(layer, materials, "material", size[0], size[1]);
    size = {map.columns, map.rows};
    constexpr double kMostRegions = 1e8;
    if (1.0 * size[0] * size[1] * geometry.count(2) > kMostRegions)
      table.fail("has more than 1e8 regions; join some");
    geometry.materials.insert(geometry.materials.end(), map.entries.begin(), map.entries.end());
  }
  for (int axis = 0; axis < 2 && geometry.hexagonal(); ++axis)
    geometry.widths[axis].assign(size[axis], geometry.pitch);
  if (std::ranges::max(geometry.materials) == kNone)
    table.fail("every region is outside; put a material in a map");
  return geometry;
}

MeshRequest read_mesh(const Setting& table, const Model& model) {
  const Geometry& geometry = model.geometry;
  MeshRequest request;
  request.equal_volumes = table.get("spacing", "equal-width").choice({"equal-width", "equal-volume"}) == 1;
  const auto mesh = table.find("mesh");
  if (mesh && !mesh->is_word("auto")) read_widest(*mesh, geometry, request);
  if (!mesh && table.has("cells")) {
    read_cells(table["cells"], geometry, request);
    if (geometry.hexagonal() && !table.has("cuts")) table["cells"].fail("needs geometry.cuts too");
  }
  if (const auto cuts = table.find("cuts")) request.cuts = static_cast<double>(cuts->integer(1));
  request.migration = shortest_migration_length(model);
  return request;
}

}  // namespace isobit::reactor
