#include "isobit/reactor/solve/level.hpp"

#include <numeric>

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/solve/field_kernels.hpp"

namespace isobit::reactor {
namespace {

// The first row of each layer, with those of the halos at both ends.
Buffer<std::int64_t> first_rows(const Device& device, const std::vector<int>& kinds, std::int64_t per_layer) {
  std::vector<std::int64_t> rows{kinds.back() * per_layer};
  for (const int kind : kinds) rows.push_back(kind * per_layer);
  rows.push_back(kinds.front() * per_layer);
  return {device, std::span<const std::int64_t>(rows)};
}

std::vector<int> counting(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

Rows::Rows(const Device& device, const RowShape& shape, const Grid& grid)
    : shape_(shape),
      values_(device, grid.cells() * shape.size()),
      cell_rows_(device, counting(grid.plane.size())),
      layer_rows_(first_rows(device, counting(grid.layers()), grid.plane.size())) {}

Rows::Rows(const Device& device, const RowShape& shape, const Mesh& mesh, std::span<const double> values)
    : shape_(shape),
      values_(device, values),
      cell_rows_(device, mesh.plane_kinds()),
      layer_rows_(first_rows(device, mesh.layer_kinds(), mesh.plane_kind_count())) {}

std::vector<std::int64_t> Rows::indices() const {
  const std::vector<int> cells = cell_rows_.to_vector();
  const std::vector<std::int64_t> layers = layer_rows_.to_vector();
  std::vector<std::int64_t> indices;
  for (std::size_t layer = 1; layer + 1 < layers.size(); ++layer) {
    for (const int cell : cells) indices.push_back(layers[layer] + cell);
  }
  return indices;
}

Level::Level(const Device& device, Grid grid, Rows rows)
    : device_(device), grid_(std::move(grid)), rows_(std::move(rows)), flux_(make_field(shape().groups)) {
  const Plane& plane = grid_.plane;
  std::vector<int> neighbours;
  std::vector<std::uint8_t> backs;
  for (int cell = 0; cell < plane.size(); ++cell) {
    for (int side = 0; side < plane.sides; ++side) {
      const Link& link = plane.link(cell, side);
      neighbours.push_back(link.cell == kNone ? cell : link.cell);
      backs.push_back(kAxialSides + (link.cell == kNone ? side : link.back));
    }
  }
  neighbours_ = {device, std::span<const int>(neighbours)};
  backs_ = {device, std::span<const std::uint8_t>(backs)};
  const std::vector<int>& starts = plane.colour_starts;
  for (int colour = 0; colour + 1 < std::ssize(starts); ++colour) {
    const int partner = colour ^ 1;
    stages_.push_back({{starts[colour], starts[partner]},
                       {starts[colour + 1] - starts[colour], starts[partner + 1] - starts[partner]}});
  }
}

LevelView Level::view() {
  return {rows_.view(),
          flux_.data(),
          grid_.plane.size(),
          flux_.halo(),
          neighbours_.data(),
          backs_.data(),
          emission_ != nullptr ? emission_->data() : nullptr};
}

Field<double> Level::make_field(int per_cell) const {
  return {device_, Slab::whole(grid_.layers()), std::int64_t{grid_.plane.size()} * per_cell,
          grid_.layers() > 1 ? 1 : 0};
}

void Level::fill(Field<double>& field, double value) const {
  launch(device_, extent_of(field), Fill{field.data(), field.layer_size(), value});
  exchange_halos(field);
}

}  // namespace isobit::reactor
