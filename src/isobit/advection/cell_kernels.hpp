#pragma once

#include "isobit/advection/remap/real.hpp"
#include "isobit/advection/terrain.hpp"
#include "isobit/compute/reduce.hpp"

// Kernels that make a state of cell averages.
namespace isobit::advection {

struct Range {
  Smallest low;
  Largest high;

  ISOBIT_INLINE static Range of(double value) { return {{value}, {value}}; }
  ISOBIT_INLINE friend Range operator+(const Range& a, const Range& b) {
    return {a.low + b.low, a.high + b.high};
  }
  bool is_empty() const { return low.value > high.value; }
  bool is_finite() const { return is_empty() || (std::isfinite(low.value) && std::isfinite(high.value)); }
};

/// Turns cell averages into a state, and finds their range.
struct Settle {
  Cells cells;
  const double* mass;  ///< null if `values` is the density
  double* values;

  ISOBIT_INLINE Range operator()(int i, int j, int k) const {
    const std::int64_t index = cells.extent.index(i, j, k);
    const double value = values[index];
    const bool is_fluid = cells.is_fluid(index);
    values[index] = !is_fluid ? 0 : (mass == nullptr ? value * cells.area(j) : value);
    return is_fluid ? Range::of(value) : Range{};
  }
};

/// Makes plain averages of a mixing ratio into averages by mass, where there is mass.
struct WeighRatio {
  Extent cells;
  const double* density;
  const double* product;
  double* ratio;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const std::int64_t index = cells.index(i, j, k);
    // A product near underflow has lost its digits.
    if (density[index] > 1e-280) ratio[index] = product[index] / density[index];
  }
};

}  // namespace isobit::advection
