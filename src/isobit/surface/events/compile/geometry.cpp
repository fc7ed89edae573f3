#include "isobit/surface/events/compile/geometry.hpp"

#include <cstdlib>

#include "isobit/compute/extent.hpp"
#include "isobit/surface/events/compile/draft.hpp"

namespace isobit::surface::events {
namespace {

[[noreturn]] void refuse_size() {
  throw InputError(
      "the lattice is too large for the rejection-free engine, which has 4 GiB for a run; use a smaller "
      "lattice.size");
}

// Calls `visit` for all cells below `size`, with x fastest.
template <class Visit>
void for_each_cell(const Cell& size, const Visit& visit) {
  for (int z = 0; z < size[2]; ++z) {
    for (int y = 0; y < size[1]; ++y) {
      for (int x = 0; x < size[0]; ++x) visit(Cell{x, y, z});
    }
  }
}

}  // namespace

void require_countable(double count) {
  if (count >= 0x1p31) refuse_size();
}

Index Plot::reserve_bytes(std::size_t bytes, std::size_t alignment) {
  const std::size_t start = pieces<std::size_t>(size_, alignment) * alignment;
  // Room is left for a leg's stops.
  constexpr std::size_t kMostBytes = 0xFFF00000;
  if (start + bytes > kMostBytes) refuse_size();
  size_ = static_cast<Index>(start + bytes);
  return static_cast<Index>(start);
}

Geometry::Geometry(const Torus& torus, int unit_sites, std::vector<Place> places, Tables& tables)
    : places_(std::move(places)) {
  double cells = 1;
  double all_ways = 1;
  for (int axis = 0; axis < 3; ++axis) {
    for (const Place& place : places_) reach_[axis] = std::max(reach_[axis], std::abs(place.cell[axis]));
    const int wall = torus.periodic[axis] ? 0 : reach_[axis];
    cells *= static_cast<double>(torus.size[axis]) + wall;
    require_countable(cells * unit_sites);
    size_[axis] = torus.size[axis] + wall;
    all_ways *= ways(axis);
  }
  if (all_ways > 0x1p16 || all_ways * static_cast<double>(places_.size()) > 0x1p28)
    throw InputError(
        "steps and interactions reach over too many cells for the rejection-free engine; shorten them");
  tables.cells = static_cast<Index>(cells);
  tables.places = places_.size();
  Plot plot;
  tables.offsets = plot.reserve<std::int32_t>(static_cast<std::size_t>(all_ways) * places_.size());
  tables.edges = plot.reserve<std::uint16_t>(tables.cells);
  bytes_ = plot.size();
}

int Geometry::way_of(int axis, int coordinate) const {
  return std::max(std::min(coordinate, reach_[axis]), coordinate - (size_[axis] - ways(axis)));
}

int Geometry::coordinate_of(int axis, int way) const {
  return way <= reach_[axis] ? way : way + size_[axis] - ways(axis);
}

std::vector<std::byte> Geometry::block(const Tables& tables) const {
  std::vector<std::byte> block(bytes_);
  std::int32_t* offset = tables.offsets.in(block.data());
  for_each_cell({ways(0), ways(1), ways(2)}, [&](const Cell& way) {
    const Cell from{coordinate_of(0, way[0]), coordinate_of(1, way[1]), coordinate_of(2, way[2])};
    for (const Place& place : places_) {
      Cell to = from + place.cell;
      for (int axis = 0; axis < 3; ++axis) to[axis] = (to[axis] + size_[axis]) % size_[axis];
      *offset++ = static_cast<std::int32_t>(place.site * tables.cells + cell(to) - cell(from));
    }
  });
  std::uint16_t* edge = tables.edges.in(block.data());
  for_each_cell(size_, [&](const Cell& at) {
    *edge++ = (way_of(2, at[2]) * ways(1) + way_of(1, at[1])) * ways(0) + way_of(0, at[0]);
  });
  return block;
}

}  // namespace isobit::surface::events
