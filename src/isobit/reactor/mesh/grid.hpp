#pragma once

#include <array>
#include <vector>

#include "isobit/reactor/mesh/mesh.hpp"

namespace isobit::reactor {

/// The cells of one level of the multilevel iteration, without their materials.
struct Grid {
  Plane plane;
  /// Along the plane's two axes and the stack. An axis that the plane lacks is empty.
  std::array<std::vector<double>, 3> widths;
  /// For triangles, the width of a square that is coupled as strongly; otherwise 0.
  double triangle_width = 0;
  bool periodic = false;
  /// By axis and cell: whether a near-void begins or ends somewhere on its lower side. A void's flux moves as
  /// one, which a coarse cell that is only part void cannot follow, so cells are not joined across these.
  std::array<std::vector<bool>, 3> walls;

  static Grid of(const Mesh& mesh);
  int layers() const { return static_cast<int>(widths[2].size()); }
  std::int64_t cells() const { return std::int64_t{plane.size()} * layers(); }
  double width(int cell, int axis) const;
  bool has_wall(int cell, const Link& link) const;
  /// Whether only walls keep it from being coarsened.
  bool is_walled_in() const;
};

/// A coarser grid, and the cell of it that each finer one falls in.
struct Coarsening {
  Grid grid;
  std::vector<int> cell_parents;
  std::vector<int> layer_parents;
};

/// Joins pairs of the narrowest cells along each axis, and triangles by fours. Cells that are much wider than
/// the narrowest wait, since smoothing leaves the error rough along their axis.
Coarsening coarsen(const Grid& fine);

}  // namespace isobit::reactor
