#pragma once

#include "isobit/advection/terrain.hpp"

namespace isobit::advection {

/// How much an array varies in space and time over a whole run. The members follow those of Extremes.
struct Variation {
  double highest = -INFINITY;
  double lowest = INFINITY;
  std::array<double, 3> slopes{};
  double rate = 0;  ///< of change in time
  double peak = 0;
  double stretch = 0;

  double size() const { return std::max({highest, -lowest, 0.0}); }
  double swing() const { return std::max(0.0, (highest - lowest) / 2); }
};

/// Where the values of an array lie.
struct Places {
  Cells cells;
  int axis = -1;          ///< of the faces that hold them, or -1 for cells
  bool is_whole = false;  ///< every rank holds them all, as at an end of the slabs' axis
};

/// Surveys a field from time 0 to the end, on all ranks. One that
/// is not linear between knots is sampled more and more finely until its changes are small, or there are
/// `most_samples`. Throws RunError where it is not finite.
Variation variation_of(const Terrain& terrain, const Places& places, flow::TimeField& field,
                       const Origin& origin, int most_samples);

}  // namespace isobit::advection
