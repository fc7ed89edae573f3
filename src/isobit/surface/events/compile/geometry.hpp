#pragma once

#include <algorithm>
#include <vector>

#include "isobit/surface/events/compile/outline.hpp"

namespace isobit::surface::events {

/// Where a run keeps the sites around each cell. A closed axis is made periodic with enough cells of wall,
/// and cells that lie alike near the edges share their offsets.
class Geometry {
 public:
  Geometry() = default;
  /// Sets the fields of `tables` that describe it. Throws InputError for a lattice past the limit.
  Geometry(const Torus& torus, int unit_sites, std::vector<Place> places, Tables& tables);

  /// The number of a cell of the lattice.
  Index cell(const Cell& cell) const { return (cell[2] * size_[1] + cell[1]) * size_[0] + cell[0]; }
  std::size_t bytes() const { return bytes_; }
  /// Takes time in proportion to the lattice.
  std::vector<std::byte> block(const Tables& tables) const;

 private:
  int ways(int axis) const { return std::min(size_[axis], 2 * reach_[axis] + 1); }
  /// The way in which cells at a coordinate lie, and a coordinate of cells that lie in a way.
  int way_of(int axis, int coordinate) const;
  int coordinate_of(int axis, int way) const;

  Cell size_{};
  Cell reach_{};
  std::vector<Place> places_;
  std::size_t bytes_ = 0;
};

/// Throws InputError if `count` of anything is more than the engine can number.
void require_countable(double count);

}  // namespace isobit::surface::events
