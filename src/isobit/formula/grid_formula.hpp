#pragma once

#include <array>
#include <map>
#include <vector>

#include "isobit/formula/program.hpp"

namespace isobit {

/// Formulas over grids have the variables t, x, y and z, in this order.
inline constexpr int kTimeVariable = 0;
constexpr int space_variable(int axis) { return 1 + axis; }

/// The places along one axis at which a formula is wanted. Each of `count` items is one point, or a weighted
/// sum of several: point s of item i is `coordinates[s * count + i]`.
struct AxisPoints {
  int count = 1;
  std::vector<double> coordinates{0};
  std::vector<double> weights;  ///< like `coordinates`, with a sum of 1 for each item; none for single points

  static AxisPoints at(std::vector<double> coordinates);
  /// Averages between neighbouring edges, by Gauss's rule with 1 to 6 points.
  static AxisPoints gauss(const std::vector<double>& edges, int points);
  /// Averages over evenly spread points, which suit a formula with jumps.
  static AxisPoints even(const std::vector<double>& edges, int points);
};

using GridPoints = std::array<AxisPoints, 3>;

inline Extent extent_of(const GridPoints& points) {
  return {points[0].count, points[1].count, points[2].count};
}

/// A formula over a rectilinear grid. Each part is computed only over the variables that it uses, and a part
/// without the time only once, so `sin(x) * cos(y - t)` costs one product for each point.
class GridFormula {
 public:
  GridFormula(const Device& device, const Formula& formula, const GridPoints& points);

  const Extent& extent() const { return sampling_.extent; }
  /// Fills `results`, which is on the device.
  void evaluate(double time, double* results);

 private:
  struct Table {
    Buffer<double> values;
    Extent extent;
    std::optional<Program> update;  ///< if it changes with time
  };

  Extent table_extent(std::uint32_t variables) const;
  Program compile(const Formula& formula, int result);
  Operand table(const Formula& formula, int step);

  Device device_;
  std::array<Buffer<double>, 3> coordinates_;
  std::array<Buffer<double>, 3> weights_;
  Sampling sampling_;
  std::map<int, Table> tables_;  ///< by step, so that each follows those that it reads
  std::vector<Program> program_;
};

/// A formula at scattered points. `variables` holds, on the device, an array of values for each variable.
class PointFormula {
 public:
  PointFormula(const Device& device, const Formula& formula, const std::vector<const double*>& variables,
               const Extent& extent);

  void evaluate(double* results) const { program_.run({extent_}, 0, results); }

 private:
  Extent extent_;
  Program program_;
};

}  // namespace isobit
