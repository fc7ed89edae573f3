#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isobit/reactor/model/model.hpp"

namespace isobit::reactor {

/// A cell's place on its lattice. A rhombus (i, j) of the triangular lattice has halves 0 and 1.
struct Site {
  int i = 0;
  int j = 0;
  int half = 0;
};

/// What lies across one side of a cell.
struct Link {
  int cell = kNone;
  std::uint8_t back = 0;  ///< the neighbour's side that this one touches
  std::uint8_t axis = 0;  ///< of the plane
  /// For a side with no neighbour, its index in Model::boundaries.
  std::uint8_t boundary = 0;
};

/// The cells of one layer and how they touch. Every geometry is such a graph, stacked along one more axis, so
/// outlines, triangles and joined boundaries need nothing of the kernels.
struct Plane {
  int sides = 0;
  std::vector<Site> sites;
  std::vector<Link> links;  ///< [cell][side]
  /// Cells are in order of colour, and no two of one colour touch. There is an even number of colours; those
  /// after the first two hold only cells on a seam.
  std::vector<int> colour_starts;

  int size() const { return static_cast<int>(sites.size()); }
  const Link& link(int cell, int side) const { return links[static_cast<std::size_t>(cell) * sides + side]; }
};

/// Colours a plane like a chessboard as far as it can, and sorts its cells. Returns where each cell went.
std::vector<int> sort_by_colour(Plane& plane, bool triangles);

/// Finds a cell by its site.
class SiteIndex {
 public:
  explicit SiteIndex(const std::vector<Site>& sites);

  /// kNone if there is no cell there.
  int find(const Site& site) const {
    const bool inside =
        site.i >= 0 && site.i < end_.i && site.j >= 0 && site.j < end_.j && site.half < end_.half;
    return inside ? cells_[index(site)] : kNone;
  }
  /// Each site once, row by row.
  std::vector<Site> distinct_sites() const;

 private:
  std::size_t index(const Site& site) const {
    return (static_cast<std::size_t>(site.j) * end_.i + site.i) * end_.half + site.half;
  }

  Site end_;
  std::vector<int> cells_;
};

}  // namespace isobit::reactor
