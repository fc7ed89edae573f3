#pragma once

#include <array>
#include <numbers>
#include <string>
#include <vector>

#include "isobit/compute/extent.hpp"
#include "isobit/compute/ranks.hpp"

namespace isobit::flow {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

/// A range that is cut into equal cells.
struct Axis {
  double low = 0;
  double high = 1;
  int cells = 1;
  bool periodic = false;

  ISOBIT_HD double spacing() const { return (high - low) / cells; }
  ISOBIT_HD double edge(double index) const {
    return index == cells ? high : low + (high - low) * index / cells;
  }
};

/// The box that a flow fills. On a sphere, its first two axes are longitude and latitude in degrees.
struct Domain {
  int dimensions = 1;
  std::array<Axis, 3> axes;
  double radius = 0;  ///< of the sphere in metres, or 0
  /// The two axes are r and z, with the components u and w.
  bool radial = false;
  /// The unit of length, which files with physical units are converted to.
  double metres = 1;

  bool on_sphere() const { return radius > 0; }
  Extent cells() const { return {axes[0].cells, axes[1].cells, axes[2].cells}; }
  std::string axis_name(int axis) const;
  /// What formulas may use: t and the names of the axes.
  std::vector<std::string> variables() const;
};

/// The cells on whose faces a flow is wanted. They need not be equal, nor those of the domain.
struct Mesh {
  std::array<std::vector<double>, 3> edges;
  /// The axis along which the device's ranks each hold a slab of a larger mesh, or -1.
  int slab_axis = -1;

  static Mesh of(const Domain& domain);

  Mesh cut(int axis, const Slab& slab) const;
  Extent cells() const;
  std::vector<double> centres(int axis) const;
};

ISOBIT_HD constexpr int size_along(const Extent& extent, int axis) {
  return axis == 0 ? extent.x : (axis == 1 ? extent.y : extent.z);
}

ISOBIT_HD constexpr Extent resized(const Extent& extent, int axis, int size) {
  return {axis == 0 ? size : extent.x, axis == 1 ? size : extent.y, axis == 2 ? size : extent.z};
}

/// The faces across `axis`. Face (i, j, k) is the lower one of cell (i, j, k).
ISOBIT_HD constexpr Extent faces_of(const Extent& cells, int axis) {
  return resized(cells, axis, size_along(cells, axis) + 1);
}

ISOBIT_HD constexpr std::int64_t stride_along(const Extent& extent, int axis) {
  return extent.index(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
}

/// The mean of the cosine between two latitudes: a cell's area over that of one at the equator.
double mean_cosine(double south, double north);

}  // namespace isobit::flow
