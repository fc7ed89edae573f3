#include "isobit/reactor/mesh/mesh.hpp"

#include <algorithm>
#include <numbers>
#include <tuple>
#include <utility>

#include "isobit/reactor/mesh/catalogue.hpp"

namespace isobit::reactor {
namespace {

using Key = std::vector<double>;
using std::numbers::pi;
using std::numbers::sqrt3;

void append(const Side& side, Key& key) {
  key.insert(key.end(), {side.area, side.distance, 1.0 * side.face, 1.0 * side.neighbour_material,
                         side.neighbour_distance, 1.0 * side.neighbour_face, side.joins_itself ? 1.0 : 0.0,
                         1.0 * side.boundary});
}

// The face of its region that a cell's lower or upper side lies on.
int face_on(const Axis& axis, int index, int face) {
  const int next = index + (face % 2 == 0 ? -1 : 1);
  return next < 0 || next == axis.size() || axis.regions[next] != axis.regions[index] ? face : kNone;
}

}  // namespace

int layer_axis_of(const Model& model) {
  const Geometry& geometry = model.geometry;
  if (geometry.dimensions() != 2 || geometry.hexagonal()) return 2;
  const bool turns = std::ranges::count(model.boundaries, Boundary::Kind::kRotational, &Boundary::kind) > 0;
  // Rods of an x-y core lie in the map, which has to be the plane's.
  return turns || (geometry.shape == Shape::kXy && !model.banks.empty()) ? 2 : 1;
}

Mesh::Mesh(Model model, Division division)
    : model_(std::move(model)), division_(std::move(division)), layer_axis_(layer_axis_of(model_)) {
  const Geometry& geometry = model_.geometry;
  plane_regions_ = layer_axis_ == 2 ? geometry.map_size() : geometry.count(0);
  const int radial_power = geometry.shape == Shape::kSphere ? 3 : 2;
  for (int axis = 0; axis < 3; ++axis) {
    axes_[axis] = cut(division_.axes[axis], axis == 0 && division_.equal_volumes ? radial_power : 1);
  }
  const std::vector<bool> used = find_columns();
  const bool has_y = layer_axis_ == 2 && geometry.dimensions() > 1;
  lattice_ = geometry.hexagonal() ? triangular_lattice(model_, static_cast<int>(division_.cuts), used)
                                  : rectangular_lattice(model_, axes_[0], has_y ? &axes_[1] : nullptr, used);
  fill_zones();
  find_plane_kinds();
  find_layer_kinds();
}

bool Mesh::set_state(const MaterialSet& materials, const std::vector<double>& positions) {
  model_.materials = materials.plain;
  model_.rodded = materials.rodded;
  for (std::size_t bank = 0; bank < positions.size(); ++bank) model_.banks[bank].position = positions[bank];
  const auto [zones, columns, mixtures] = std::tuple{zones_, column_materials_, mixtures_};
  fill_zones();
  const auto alike = [](const Mixture& a, const Mixture& b) {
    return a.material == b.material && a.bank == b.bank;
  };
  if (zones == zones_ && columns == column_materials_ && std::ranges::equal(mixtures, mixtures_, alike))
    return true;
  find_layer_kinds();
  return false;
}

void Mesh::keep_only(const std::vector<int>& regions) {
  std::vector<int>& materials = model_.geometry.materials;
  std::vector<int> kept(materials.size(), kNone);
  for (const int region : regions) kept[region] = materials[region];
  materials = std::move(kept);
  find_columns();
  fill_zones();
  find_plane_kinds();
  find_layer_kinds();
}

std::vector<bool> Mesh::find_columns() {
  columns_.clear();
  column_samples_.clear();
  const std::vector<int>& materials = model_.geometry.materials;
  std::vector<bool> used(plane_regions_);
  Catalogue columns;
  for (int region = 0; region < plane_regions_; ++region) {
    Key key{model_.banks.empty() ? 0.0 : model_.bank_map[region]};
    for (std::size_t index = region; index < materials.size(); index += plane_regions_) {
      key.push_back(materials[index]);
      if (materials[index] != kNone) used[region] = true;
    }
    columns_.push_back(columns.number(key, [&] { column_samples_.push_back(region); }));
  }
  return used;
}

double Mesh::rodded_share(int bank, int layer) const {
  const double position = model_.banks[bank].position;
  if (model_.geometry.vertical_axis() == kNone) return 1 - position;
  const double share = (layers().edges[layer + 1] - position) / layers().widths[layer];
  constexpr double kRounding = 1e-10;
  if (share < kRounding) return 0;
  return share > 1 - kRounding ? 1 : share;
}

void Mesh::fill_zones() {
  materials_ = model_.materials;
  mixtures_.clear();
  zones_.clear();
  column_materials_.clear();
  Catalogue mixtures;
  Catalogue zones;
  for (int layer = 0; layer < layers().size(); ++layer) {
    std::vector<int> row;
    for (const int region : column_samples_) {
      int material = model_.geometry.materials[layers().regions[layer] * plane_regions_ + region];
      const int bank = model_.banks.empty() ? kNone : model_.bank_map[region];
      const double share = bank == kNone || material == kNone ? 0 : rodded_share(bank, layer);
      if (share > 0) {
        const int owner = share < 1 ? bank : kNone;
        const auto mix = [&] {
          mixtures_.push_back({material, share, owner});
          materials_.push_back(mixture(model_.materials[material], model_.rodded[material], share));
        };
        material = static_cast<int>(model_.materials.size()) +
                   mixtures.number(std::array{1.0 * material, share, 1.0 * owner}, mix);
      }
      row.push_back(material);
    }
    zones_.push_back(zones.number(row, [&] { column_materials_.push_back(row); }));
  }
}

void Mesh::find_plane_kinds() {
  plane_kinds_.clear();
  plane_samples_.clear();
  plane_sides_.clear();
  Catalogue kinds;
  Key key;
  std::vector<Side> sides(plane().sides);
  for (int cell = 0; cell < plane().size(); ++cell) {
    const std::array own{area(cell), 1.0 * columns_[lattice_.regions[cell]]};
    bool is_like_last = cell > 0 && std::equal(own.begin(), own.end(), key.begin());
    for (int side = 0; side < plane().sides; ++side) {
      const Side next = plane_side(cell, side);
      is_like_last = std::exchange(sides[side], next) == next && is_like_last;
    }
    if (is_like_last) {
      plane_kinds_.push_back(plane_kinds_.back());
      continue;
    }
    key.assign(own.begin(), own.end());
    for (const Side& side : sides) append(side, key);
    plane_kinds_.push_back(kinds.number(key, [&] {
      plane_samples_.push_back(cell);
      plane_sides_.insert(plane_sides_.end(), sides.begin(), sides.end());
    }));
  }
}

void Mesh::find_layer_kinds() {
  layer_kinds_.clear();
  layer_samples_.clear();
  layer_sides_.clear();
  Catalogue kinds;
  for (int layer = 0; layer < layers().size(); ++layer) {
    Key key{layers().widths[layer], 1.0 * zones_[layer]};
    const std::array sides{layer_side(layer, 0), layer_side(layer, 1)};
    for (const Side& side : sides) append(side, key);
    layer_kinds_.push_back(kinds.number(key, [&] {
      layer_samples_.push_back(layer);
      layer_sides_.insert(layer_sides_.end(), sides.begin(), sides.end());
    }));
  }
}

double Mesh::area(int cell) const {
  const Geometry& geometry = model_.geometry;
  if (geometry.hexagonal()) return 3 * sqrt3 * distance(cell, 0) * distance(cell, 0);
  const Site& site = plane().sites[cell];
  const double width = axes_[0].widths[site.i];
  if (!geometry.radial()) return plane().sides == 4 ? width * axes_[1].widths[site.j] : width;
  const double inner = axes_[0].edges[site.i];
  const double outer = axes_[0].edges[site.i + 1];
  if (geometry.shape != Shape::kSphere) return pi * width * (inner + outer);
  return 4 * pi / 3 * width * (inner * inner + inner * outer + outer * outer);
}

double Mesh::distance(int cell, int side) const {
  if (model_.geometry.hexagonal()) return model_.geometry.pitch / (6 * division_.cuts);
  const Site& site = plane().sites[cell];
  return axes_[side / 2].widths[side < 2 ? site.i : site.j] / 2;
}

int Mesh::face(int cell, int side) const {
  if (!model_.geometry.cartesian()) return kNone;
  const Site& site = plane().sites[cell];
  return face_on(axes_[side / 2], side < 2 ? site.i : site.j, side);
}

Side Mesh::plane_side(int cell, int side) const {
  const Geometry& geometry = model_.geometry;
  Side result{.area = 1, .distance = distance(cell, side), .face = face(cell, side)};
  if (geometry.hexagonal()) {
    result.area = 2 * sqrt3 * result.distance;
  } else if (geometry.radial()) {
    const double radius = axes_[0].edges[plane().sites[cell].i + side];
    result.area = geometry.shape == Shape::kSphere ? 4 * pi * radius * radius : 2 * pi * radius;
  } else if (plane().sides == 4) {
    result.area = 2 * distance(cell, side ^ 2);
  }
  const Link& link = plane().link(cell, side);
  result.boundary = link.boundary;
  if (link.cell == kNone) return result;
  result.neighbour_material = columns_[lattice_.regions[link.cell]];
  result.neighbour_distance = distance(link.cell, link.back);
  result.neighbour_face = face(link.cell, link.back);
  result.joins_itself = link.cell == cell;
  return result;
}

Side Mesh::layer_side(int layer, int side) const {
  const int face = 2 * layer_axis_ + side;
  const int count = layers().size();
  Side result{.area = 1,
              .distance = layers().widths[layer] / 2,
              .face = face_on(layers(), layer, face),
              .boundary = face};
  const int next = layer + 2 * side - 1;
  if ((next < 0 || next == count) && !is_periodic()) return result;
  const int other = (next + count) % count;
  result.boundary = kFaces + face;
  result.neighbour_material = zones_[other];
  result.neighbour_distance = layers().widths[other] / 2;
  result.neighbour_face = face_on(layers(), other, face ^ 1);
  result.joins_itself = other == layer;
  return result;
}

Cell Mesh::cell_of_kind(std::int64_t kind) const {
  const std::int64_t plane_kind = kind % plane_kind_count();
  const std::int64_t layer_kind = kind / plane_kind_count();
  const int cell = plane_samples_[plane_kind];
  const int layer = layer_samples_[layer_kind];
  const double base = area(cell);
  const int column = columns_[lattice_.regions[cell]];
  Cell result{material(cell, layer), base * layers().widths[layer]};
  for (int index = 0; index < std::ssize(result.sides) && index < sides(); ++index) {
    Side& side = result.sides[index];
    const bool axial = index < kAxialSides;
    side = axial ? layer_sides_[layer_kind * kAxialSides + index]
                 : plane_sides_[plane_kind * plane().sides + index - kAxialSides];
    side.area *= axial ? base : layers().widths[layer];
    const int other = side.neighbour_material;
    if (other == kNone) continue;
    side.neighbour_material =
        axial ? column_materials_[other][column] : column_materials_[zones_[layer]][other];
  }
  return result;
}

std::vector<double> Mesh::volumes() const {
  std::vector<double> areas(column_samples_.size());
  for (int cell = 0; cell < plane().size(); ++cell) areas[columns_[lattice_.regions[cell]]] += area(cell);
  std::vector<double> heights(column_materials_.size());
  for (int layer = 0; layer < layers().size(); ++layer) heights[zones_[layer]] += layers().widths[layer];
  std::vector<double> volumes(materials_.size());
  for (std::size_t zone = 0; zone < heights.size(); ++zone) {
    for (std::size_t column = 0; column < areas.size(); ++column) {
      const int material = column_materials_[zone][column];
      if (material != kNone) volumes[material] += areas[column] * heights[zone];
    }
  }
  return volumes;
}

}  // namespace isobit::reactor
