#pragma once

#include "isobit/advection/terrain.hpp"
#include "isobit/compute/reduce.hpp"

namespace isobit::advection {

/// The extremes of an array over the fluid cells.
struct Extremes {
  // On a sphere, these take the eastward speed as it would be at the equator, which hides the pole.
  Largest highest;
  Smallest lowest;
  std::array<Largest, 3> slopes;  ///< differences between neighbours along each axis
  Largest change;                 ///< since the last survey
  // These take it as it is.
  Largest peak;
  Largest stretch;  ///< the difference between a cell's two faces

  ISOBIT_INLINE friend Extremes operator+(const Extremes& a, const Extremes& b) {
    return {a.highest + b.highest,
            a.lowest + b.lowest,
            {a.slopes[0] + b.slopes[0], a.slopes[1] + b.slopes[1], a.slopes[2] + b.slopes[2]},
            a.change + b.change,
            a.peak + b.peak,
            a.stretch + b.stretch};
  }
};

struct Survey {
  Cells cells;
  int axis;  ///< of the faces that hold the values, or -1 for cells
  bool wraps;
  int shared_axis;  ///< along which a halo holds the next layer of values and cells, or -1
  flow::Blend values;
  double* last_values;  ///< one for each cell, replaced

  ISOBIT_INLINE Extremes operator()(int i, int j, int k) const {
    const std::int64_t cell = cells.extent.index(i, j, k);
    if (!cells.is_fluid(cell)) return {};
    const Extent extent = axis < 0 ? cells.extent : flow::faces_of(cells.extent, axis);
    const std::int64_t index = extent.index(i, j, k);
    const double lower = values[index];
    double upper = lower;
    const double weight = axis == 0 ? cells.area(j) : 1;
    const std::array<int, 3> place{i, j, k};
    Extremes found;
    for (int along = 0; along < 3; ++along) {
      const std::int64_t stride = flow::stride_along(extent, along);
      const bool is_last = place[along] + 1 == flow::size_along(cells.extent, along);
      if (along == axis) {
        upper = values[is_last && wraps ? index - place[along] * stride : index + stride];
        found.slopes[along] = {std::fabs(upper - lower) * weight};
      } else if ((!is_last || along == shared_axis) &&
                 cells.is_fluid(cell + flow::stride_along(cells.extent, along))) {
        const double next_weight = axis == 0 && along == 1 ? cells.area(j + 1) : weight;
        found.slopes[along] = {std::fabs(values[index + stride] * next_weight - lower * weight)};
      }
    }
    found.highest = Largest{lower * weight} + Largest{upper * weight};
    found.lowest = Smallest{lower * weight} + Smallest{upper * weight};
    found.change = {std::fabs(lower - last_values[cell]) * weight};
    found.peak = Largest{std::fabs(lower)} + Largest{std::fabs(upper)};
    found.stretch = {std::fabs(upper - lower)};
    last_values[cell] = lower;
    return found;
  }
};

}  // namespace isobit::advection
