#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "isobit/reactor/mesh/division.hpp"
#include "isobit/reactor/mesh/plane.hpp"

namespace isobit::reactor {

/// A plane laid over a map of regions.
struct Lattice {
  Plane plane;
  std::vector<int> regions;  ///< of each cell, in the map
};

/// Rectangles, rings or shells on one or two axes. `used` tells which regions have cells in any layer.
/// Sides are in the order of faces.
Lattice rectangular_lattice(const Model& model, const Axis& x, const Axis* y, const std::vector<bool>& used);

/// Hexagons cut into 6 * cuts^2 triangles.
Lattice triangular_lattice(const Model& model, int cuts, const std::vector<bool>& used);

/// The centre of a triangle of that lattice, in cm from the centre of hexagon (0, 0).
std::array<double, 2> triangle_centre(const Geometry& geometry, int cuts, const Site& site);

/// Finds the triangles of that lattice by place.
class TriangleFinder {
 public:
  TriangleFinder(const Geometry& geometry, int cuts, const Plane& plane);

  /// The cell that holds a point, or kNone.
  int at(double x, double y) const {
    const double a = scale_ * (x - std::numbers::sqrt3 * y) - origin_[0];
    const double b = scale_ * (x + std::numbers::sqrt3 * y) - origin_[1];
    const double i = std::floor(a);
    const double j = std::floor(b);
    return index_.find({static_cast<int>(i), static_cast<int>(j), a - i + b - j > 1 ? 1 : 0});
  }

 private:
  SiteIndex index_;
  double scale_;
  std::array<double, 2> origin_{};
};

/// The region whose cells stand for a hexagon: itself, or its image on the other edge of a 60 degree sector.
int hexagon_image(const Model& model, int region);

}  // namespace isobit::reactor
