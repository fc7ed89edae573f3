#pragma once

#include "isobit/advection/remap/real.hpp"
#include "isobit/advection/terrain.hpp"

namespace isobit::advection {

/// The extremes of an array over the fluid cells. They are the same in any order of adding.
template <class Real>
struct ExtremesOf {
  // On a sphere, these take the eastward speed as it would be at the equator, which hides the pole.
  Real highest = splat<Real>(-INFINITY);
  Real lowest = splat<Real>(INFINITY);
  Window<Real, 3> slopes{};  ///< differences between neighbours along each axis
  Real change{};             ///< since the last survey
  // These take it as it is.
  Real peak{};
  Real stretch{};  ///< the difference between a cell's two faces
  Real flaw{};     ///< NaN if a value is not finite, and otherwise 0

  ISOBIT_INLINE friend ExtremesOf operator+(const ExtremesOf& a, const ExtremesOf& b) {
    return {greater(a.highest, b.highest),
            lesser(a.lowest, b.lowest),
            {{greater(a.slopes[0], b.slopes[0]), greater(a.slopes[1], b.slopes[1]),
              greater(a.slopes[2], b.slopes[2])}},
            greater(a.change, b.change),
            greater(a.peak, b.peak),
            greater(a.stretch, b.stretch),
            a.flaw + b.flaw};
  }
};

using Extremes = ExtremesOf<double>;

struct Survey {
  Cells cells;
  int axis;  ///< of the faces that hold the values, or -1 for cells
  bool wraps;
  flow::Blend values;
  double* last_values = nullptr;  ///< one for each cell, replaced; may be null
  // Among ranks, the slabs' axis and the first layer of the slab that follows, round the end too.
  int slab_axis = -1;
  flow::Blend next_layer;
  bool is_last_slab = true;

  ISOBIT_INLINE Extremes operator()(int i, int j, int k) const {
    return cells.is_fluid(cells.extent.index(i, j, k)) ? at<double>(i, j, k) : Extremes{};
  }

  /// For a fluid cell, or for lanes of them that do not end their row and have only fluid neighbours.
  template <class Real>
  ISOBIT_INLINE ExtremesOf<Real> at(int i, int j, int k) const {
    const std::int64_t cell = cells.extent.index(i, j, k);
    const Extent extent = axis < 0 ? cells.extent : flow::faces_of(cells.extent, axis);
    const std::int64_t index = extent.index(i, j, k);
    const Real lower = item<Real>(values, index);
    Real upper = lower;
    const double weight = axis == 0 ? cells.area(j) : 1;
    const std::array<int, 3> place{i, j, k};
    ExtremesOf<Real> found;
    ISOBIT_UNROLLED
    for (int along = 0; along < 3; ++along) {
      const std::int64_t stride = flow::stride_along(extent, along);
      const bool is_last = place[along] + 1 == flow::size_along(cells.extent, along);
      const auto next = [&](bool starts_anew) ISOBIT_INLINED {
        if (!starts_anew) return item<Real>(values, index + stride);
        return item<Real>(along == slab_axis ? next_layer : values, index - place[along] * stride);
      };
      if (along == axis) {
        upper = next(is_last && wraps);
        found.slopes[along] = magnitude(upper - lower) * weight;
      } else if ((!is_last || (along == slab_axis && !is_last_slab)) &&
                 cells.is_fluid(cell + flow::stride_along(cells.extent, along))) {
        const double next_weight = axis == 0 && along == 1 ? cells.area(j + 1) : weight;
        found.slopes[along] = magnitude(next(is_last) * next_weight - lower * weight);
      }
    }
    found.highest = greater(lower, upper) * weight;
    found.lowest = lesser(lower, upper) * weight;
    found.peak = greater(magnitude(lower), magnitude(upper));
    found.stretch = magnitude(upper - lower);
    found.flaw = found.stretch * 0;
    if (last_values != nullptr) {
      found.change = magnitude(lower - load<Real>(last_values + cell)) * weight;
      store(last_values + cell, lower);
    }
    return found;
  }

 private:
  template <class Real>
  ISOBIT_INLINE static Real item(const flow::Blend& blend, std::int64_t index) {
    const Real value = blend.first_weight * load<Real>(blend.first + index);
    if (blend.second == nullptr) return value;
    return fused(splat<Real>(blend.second_weight), load<Real>(blend.second + index), value);
  }
};

}  // namespace isobit::advection
