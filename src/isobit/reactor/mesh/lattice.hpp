#pragma once

#include <array>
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

/// The site of the triangle that holds a point. It need not be part of the plane.
Site triangle_at(const Geometry& geometry, int cuts, const std::array<double, 2>& point);

/// The region whose cells stand for a hexagon: itself, or its image on the other edge of a 60 degree sector.
int hexagon_image(const Model& model, int region);

}  // namespace isobit::reactor
