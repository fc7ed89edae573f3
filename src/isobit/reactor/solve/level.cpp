#include "isobit/reactor/solve/level.hpp"

#include <numeric>

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/solve/field_kernels.hpp"

namespace isobit::reactor {
namespace {

// A coarse cell whose first child a rank holds reads its second child, and the neighbour of that.
constexpr int kSharedHalo = 2;

// The first row of each layer that a slab reads: one below it and two above. `kinds` wrap round.
Buffer<std::int64_t> first_rows(const Device& device, const Slab& slab, const std::vector<int>& kinds,
                                std::int64_t per_layer) {
  std::vector<std::int64_t> rows;
  for (int layer = -1; layer < slab.count + kSharedHalo; ++layer) {
    const int kind = kinds.empty() ? layer : kinds[(slab.first + layer + slab.total) % slab.total];
    rows.push_back(kind * per_layer);
  }
  return {device, std::span<const std::int64_t>(rows)};
}

bool is_shared(const Device& device) { return device.ranks().count() > 1; }

std::vector<int> counting(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

// A process that is alone finds the rows of its halos at the other end of its own.
Rows::Rows(const Device& device, const RowShape& shape, const Grid& grid, const Slab& slab)
    : shape_(shape),
      slab_(slab),
      by_cell_(device, slab, grid.plane.size() * shape.size(), is_shared(device) ? kSharedHalo : 0),
      cell_rows_(device, counting(grid.plane.size())),
      layer_rows_(first_rows(device, slab, counting(is_shared(device) ? 0 : slab.total), grid.plane.size())) {
}

Rows::Rows(const Device& device, const RowShape& shape, const Mesh& mesh, std::span<const double> values)
    : shape_(shape),
      slab_(share_of(device.ranks(), mesh.layers().size())),
      by_kind_(device, values),
      cell_rows_(device, mesh.plane_kinds()),
      layer_rows_(first_rows(device, slab_, mesh.layer_kinds(), mesh.plane_kind_count())) {}

std::vector<double> Rows::to_vector() const {
  if (by_kind_.size() == 0) return by_cell_.to_vector();
  const std::vector<double> kinds = by_kind_.to_vector();
  const std::vector<int> cells = cell_rows_.to_vector();
  const std::vector<std::int64_t> layers = layer_rows_.to_vector();
  std::vector<double> rows;
  for (int layer = 0; layer < slab_.count; ++layer) {
    for (const int cell : cells) {
      const auto first = kinds.begin() + (layers[layer + 1] + cell) * shape_.size();
      rows.insert(rows.end(), first, first + shape_.size());
    }
  }
  return rows;
}

Level::Level(const Device& device, Grid grid, Rows rows)
    : device_(device),
      grid_(std::move(grid)),
      rows_(std::move(rows)),
      flux_(make_field(shape().groups)),
      halo_moves_(device.ranks(), slab(), slab().first - 1, slab().count + 2, grid_.periodic) {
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
    const int even = colour ^ (slab().first % 2);
    const int odd = even ^ 1;
    stages_.push_back(
        {{starts[even], starts[odd]}, {starts[even + 1] - starts[even], starts[odd + 1] - starts[odd]}});
  }
}

LevelView Level::view() {
  return {rows_.view(),
          flux_.data(),
          grid_.plane.size(),
          grid_.layers() > 1 ? 1 : 0,
          neighbours_.data(),
          backs_.data(),
          emission_ != nullptr ? emission_->data() : nullptr};
}

Field<double> Level::make_field(int per_cell) const {
  const int least_halo = grid_.layers() > 1 ? 1 : 0;
  return {device_, slab(), std::int64_t{grid_.plane.size()} * per_cell,
          is_shared(device_) ? kSharedHalo : least_halo};
}

void Level::exchange_halos(Field<double>& field, const LayerMoves::Needed& needed) const {
  if (field.halo() > 0) move_layers(halo_moves_, -1, field, needed);
}

void Level::exchange_changed(Field<double>& flux, const Stage& stage) const {
  exchange_halos(flux, [&stage, this](int layer) {
    const std::size_t groups = shape().groups;
    const int parity = (layer - slab().first) & 1;
    return Stripe::of<double>(grid_.plane.size() * groups, stage.first[parity] * groups,
                              stage.count[parity] * groups);
  });
}

void Level::fill(Field<double>& field, double value) const {
  const int halo = std::min(field.halo(), 1);
  const int first = grid_.periodic || slab().first > 0 ? -halo : 0;
  const int last = slab().count + (grid_.periodic || slab().first + slab().count < slab().total ? halo : 0);
  launch(device_, {extent_of(field).x, last - first},
         Fill{field.data() + first * field.layer_size(), field.layer_size(), value});
}

void move_layers(const LayerMoves& moves, int first, Field<double>& field, const LayerMoves::Needed& needed) {
  moves.run(field.device(), field.data(), field.data() + first * field.layer_size(),
            field.layer_size() * sizeof(double), needed);
}

}  // namespace isobit::reactor
