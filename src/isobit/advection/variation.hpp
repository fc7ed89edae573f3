#pragma once

#include "isobit/advection/survey.hpp"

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

/// Surveys a field from time 0 to the end, on all ranks. One that is not linear between knots is sampled more
/// and more finely until its changes are small, or there are `most_samples`. Throws RunError where it is not
/// finite.
Variation variation_of(const Terrain& terrain, const Places& places, flow::TimeField& field,
                       const Origin& origin, int most_samples);

}  // namespace isobit::advection
