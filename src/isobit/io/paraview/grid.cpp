#include "isobit/io/paraview/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>

namespace isobit::paraview {
namespace {

constexpr std::int64_t kMostListed = 1 << 20;
constexpr std::array<std::string_view, 8> kSpace{"x", "y", "z", "r", "lon", "lat", "triangle", "site"};

bool lie_along_axes(const std::vector<double>& vectors) {
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    if (index / 3 == index % 3 ? vectors[index] <= 0 : vectors[index] != 0) return false;
  }
  return true;
}

std::string geometry_of(const char* type, const std::string& items) {
  return fmt::format(R"(<Geometry GeometryType="{}">{}</Geometry>)", type, items);
}

// A mesh of `cells` cells of one type, each given by the numbers of its points.
std::string listed(ViewFile& file, const char* type, std::int64_t cells,
                   const std::vector<std::int32_t>& numbers, const std::vector<float>& points) {
  const std::int64_t each = std::ssize(numbers) / cells;
  const std::string item = file.add("cells", {cells, each}, numbers);
  return fmt::format(
             R"(<Topology TopologyType="{}" NumberOfElements="{}" NodesPerElement="{}">{}</Topology>)", type,
             cells, each, item) +
         geometry_of("XYZ", file.add("points", {std::ssize(points) / 3, 3}, points));
}

}  // namespace

Grid::Grid(const ArrayFile& result) : result_(result) {
  for (const char* name : {"flux", "density", "lattice", "snapshots"}) {
    const ArrayInfo* field = result.find(name);
    if (field == nullptr) continue;
    for (std::size_t axis = 0; axis < field->shape.size(); ++axis) {
      if (std::ranges::count(kSpace, field->dimensions[axis]) == 0) continue;
      dimensions_.push_back(field->dimensions[axis]);
      sizes_.push_back(field->shape[axis]);
    }
    break;
  }
  if (dimensions_.empty()) return;
  if (result.find("cell_vectors") != nullptr) vectors_ = read("cell_vectors");
  if (dimensions_.back() == "triangle") kind_ = Kind::kTriangles;
  if (dimensions_.back() == "site" || !lie_along_axes(vectors_)) kind_ = Kind::kSites;
}

std::int64_t Grid::size() const { return volume(sizes_); }

bool Grid::can_be_written() const {
  if (sizes_.empty()) return false;
  return (kind_ == Kind::kBoxes ? std::ranges::max(sizes_) : size()) <= kMostListed;
}

Shape Grid::shape() const {
  if (kind_ != Kind::kBoxes) return {size()};
  Shape shape(3 - sizes_.size(), 1);
  shape.insert(shape.end(), sizes_.begin(), sizes_.end());
  return shape;
}

std::vector<double> Grid::read(const std::string& name) const {
  const ArrayInfo* array = result_.find(name);
  if (array == nullptr) throw std::logic_error("a mesh needs the array " + name);
  return to_doubles(result_.read(*array));
}

// Without edges of their own, cells are equal. A lattice counts them, and has a site in the middle of each.
std::vector<double> Grid::edges(const std::string& axis) const {
  if (result_.find(axis + "_edge") != nullptr) return read(axis + "_edge");
  const std::vector<double> centres = read(axis);
  const auto gaps = static_cast<double>(centres.size() - 1);
  double step = gaps > 0 ? (centres.back() - centres.front()) / gaps : 1;
  double first = centres.front();
  if (!vectors_.empty()) {
    const auto index = static_cast<std::size_t>(axis[0] - 'x');
    step = vectors_[4 * index];
    first = read("site_position")[index];
  }
  std::vector<double> all(centres.size() + 1);
  for (std::size_t edge = 0; edge < all.size(); ++edge)
    all[edge] = first + step * (static_cast<double>(edge) - 0.5);
  return all;
}

std::string Grid::write(ViewFile& file) const {
  if (kind_ == Kind::kBoxes) return write_boxes(file);
  return kind_ == Kind::kTriangles ? write_triangles(file) : write_sites(file);
}

// A line or a plane is one cell thick, since ParaView's readers disagree on where a flat mesh lies.
std::string Grid::write_boxes(ViewFile& file) const {
  std::string items;
  double thickness = std::numeric_limits<double>::infinity();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> places{-thickness / 2, thickness / 2};
    if (axis < dimensions_.size()) places = edges(dimensions_[dimensions_.size() - 1 - axis]);
    thickness = std::min(thickness, places[1] - places[0]);
    items += file.add(fmt::format("edges_{}", axis), {std::ssize(places)}, places);
  }
  const Shape cells = shape();
  return fmt::format(R"(<Topology TopologyType="3DRectMesh" Dimensions="{} {} {}"/>)", cells[0] + 1,
                     cells[1] + 1, cells[2] + 1) +
         geometry_of("VXVYVZ", items);
}

std::string Grid::write_triangles(ViewFile& file) const {
  const std::vector<double> corners = read("triangle_corners");
  // Neighbours must share their corners, which all lie on multiples of these steps.
  const std::array steps{std::fabs(corners[2] - corners[0]), std::fabs(corners[3] - corners[1])};
  std::unordered_map<std::int64_t, std::int32_t> numbers(corners.size() / 6);
  std::vector<std::int32_t> triangles;
  std::vector<std::array<float, 2>> plane;
  for (std::size_t at = 0; at < corners.size(); at += 2) {
    const std::int64_t place =
        std::llrint(corners[at] / steps[0]) + (std::llrint(corners[at + 1] / steps[1]) << 32);
    const auto [entry, is_new] = numbers.try_emplace(place, static_cast<std::int32_t>(plane.size()));
    if (is_new) plane.push_back({static_cast<float>(corners[at]), static_cast<float>(corners[at + 1])});
    triangles.push_back(entry->second);
  }
  const bool has_layers = dimensions_.size() > 1;
  std::vector<float> points;
  for (const double z : has_layers ? edges("z") : std::vector<double>{0}) {
    for (const auto [x, y] : plane) points.insert(points.end(), {x, y, static_cast<float>(z)});
  }
  if (!has_layers) return listed(file, "Triangle", size(), triangles, points);
  // Hexahedra with a doubled edge, since releases of VTK differ on which way round a wedge's corners go.
  std::vector<std::int32_t> prisms;
  for (std::int64_t layer = 0; layer < sizes_[0]; ++layer) {
    for (std::size_t at = 0; at < triangles.size(); at += 3) {
      for (const std::int64_t level : {layer, layer + 1}) {
        for (const int corner : {0, 1, 2, 2})
          prisms.push_back(static_cast<std::int32_t>(triangles[at + corner] + level * std::ssize(plane)));
      }
    }
  }
  return listed(file, "Hexahedron", size(), prisms, points);
}

std::string Grid::write_sites(ViewFile& file) const {
  const std::vector<double> sites = read("site_position");
  const std::size_t axes = vectors_.size() / 3;
  std::vector<float> points;
  points.reserve(3 * size());
  for (std::int64_t cell = 0; cell < 3 * size() / std::ssize(sites); ++cell) {
    std::array<double, 3> origin{};
    std::int64_t rest = cell;
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const std::int64_t cells = sizes_[axes - 1 - axis];
      for (std::size_t part = 0; part < 3; ++part)
        origin[part] += static_cast<double>(rest % cells) * vectors_[3 * axis + part];
      rest /= cells;
    }
    for (std::size_t at = 0; at < sites.size(); ++at)
      points.push_back(static_cast<float>(origin[at % 3] + sites[at]));
  }
  std::vector<std::int32_t> numbers(size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return listed(file, "Polyvertex", size(), numbers, points);
}

}  // namespace isobit::paraview
