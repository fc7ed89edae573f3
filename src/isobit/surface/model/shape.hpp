#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "isobit/surface/model/lattice.hpp"

namespace isobit::surface {

/// Which images of a pattern count besides the pattern itself.
enum class Symmetry : std::uint8_t { kAll, kRotations, kNone };

inline constexpr int kAnyType = -1;

/// The angle at `sites[1]`, anticlockwise from `sites[0]` to `sites[2]`; or from the x axis if `sites[0]` is
/// kXAxis.
struct Angle {
  static constexpr int kXAxis = -1;

  std::array<int, 3> sites{};
  double degrees = 0;
};

/// Where a pattern's sites lie, in one of three ways: by `offsets`, by `places`, or by `bonds` and `angles`.
struct Shape {
  /// One for each site.
  std::vector<int> types;
  /// In units of the cell's vectors.
  std::vector<Vector> offsets;
  /// One orientation alone.
  std::vector<Place> places;
  /// Pairs of sites that must be neighbours. They join all sites.
  std::vector<std::array<int, 2>> bonds;
  std::vector<Angle> angles;
  Symmetry symmetry = Symmetry::kAll;
};

/// Lays shapes on one lattice, within a budget of work that all of them share.
class ShapeFitter {
 public:
  using Visit = std::function<void(const std::vector<Place>&)>;
  static constexpr std::int64_t kMostSteps = 20'000'000;

  explicit ShapeFitter(const Lattice& lattice) : lattice_(&lattice) {}

  /// Visits the sites of every way to lay the shape down, up to shifts by whole cells. Returns false, and
  /// stops, once the budget is spent.
  bool for_each_layout(const Shape& shape, const Visit& visit);

 private:
  const Lattice* lattice_;
  /// The lattice's rotations and mirrors, as the images of the cell's vectors, once they are needed.
  std::vector<std::array<Vector, 3>> turns_;
  std::int64_t steps_left_ = kMostSteps;
};

/// The sites in an order in which each but the first has a bond to an earlier one. It leaves out those that
/// no bonds join to the first.
std::vector<int> bonded_order(const Shape& shape);

}  // namespace isobit::surface
