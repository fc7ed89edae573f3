#pragma once

#include "isobit/advection/remap/real.hpp"
#include "isobit/advection/terrain.hpp"
#include "isobit/compute/reduce.hpp"

// Kernels that treat each cell by itself.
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

struct Reaction {
  double source = 0;
  double decay = 0;
  double unmet = 0;  ///< of a sink that found too little
  Range ratios;

  ISOBIT_INLINE friend Reaction operator+(const Reaction& a, const Reaction& b) {
    return {a.source + b.source, a.decay + b.decay, a.unmet + b.unmet, a.ratios + b.ratios};
  }
};

/// Decay, and then a source, for the density or else for a tracer. Tracers must come first.
struct React {
  struct Change {
    double survival = 1;
    flow::Blend source;  ///< times its duration; without an array if there is none
  };

  Cells cells;
  bool non_negative;
  Change of_density;
  double* mass;
  Change of_tracer;
  double* ratio;  ///< null for the density

  ISOBIT_INLINE Reaction operator()(int i, int j, int k) const {
    const std::int64_t index = cells.extent.index(i, j, k);
    if (!cells.is_fluid(index)) return {};
    const auto added = [&](const Change& change) {
      return change.source.first == nullptr ? 0 : change.source[index] * cells.area(j);
    };
    const double old_mass = mass[index];
    const double left = old_mass * of_density.survival;
    const double wanted = left + added(of_density);
    const double new_mass = non_negative && wanted < 0 ? 0 : wanted;
    if (ratio == nullptr) {
      mass[index] = new_mass;
      return {new_mass - left, old_mass - left, new_mass - wanted};
    }
    const double old_ratio = ratio[index];
    const double ratio_left = old_ratio * of_tracer.survival;
    const double emitted = added(of_tracer);
    // A trace of carrier cannot hold an emission: the ratio would overflow.
    const bool holds = new_mass > 1e-100 * std::fabs(emitted);
    const double new_ratio = holds ? ratio_left + emitted / new_mass : ratio_left;
    ratio[index] = new_ratio;
    return {new_mass * new_ratio - left * ratio_left, old_mass * old_ratio - left * ratio_left,
            holds ? 0 : std::fabs(emitted), Range::of(new_ratio)};
  }
};

/// Adds up exchanges and clears them.
struct CollectExchanges {
  Extent extent;
  int spacing;
  Exchange* exchanges;

  ISOBIT_INLINE Exchange operator()(int i, int j, int k) const {
    Exchange& exchange = exchanges[spacing * extent.index(i, j, k)];
    const Exchange found = exchange;
    if (found.in != 0 || found.out != 0) exchange = {};
    return found;
  }
};

struct Shown {
  Range range;
  double absolute_mass = 0;

  ISOBIT_INLINE friend Shown operator+(const Shown& a, const Shown& b) {
    return {a.range + b.range, a.absolute_mass + b.absolute_mass};
  }
};

/// Writes the density or a mixing ratio as users see it, or else its mass. A ratio is NaN in a cell that
/// is not fluid, and counts for the range only where it has a carrier.
struct Show {
  Cells cells;
  const double* mass;
  const double* ratio;  ///< null for the density
  bool as_mass;
  double* shown;

  ISOBIT_INLINE Shown operator()(int i, int j, int k) const {
    const std::int64_t index = cells.extent.index(i, j, k);
    const bool exists = ratio == nullptr ? cells.is_fluid(index) : mass[index] > 0;
    const double value = (ratio == nullptr ? mass[index] / cells.area(j) : ratio[index]) + 0.0;  // never -0
    const double own_mass = ratio == nullptr ? mass[index] : mass[index] * value;
    shown[index] =
        as_mass
            ? own_mass
            : (ratio == nullptr || cells.is_fluid(index) ? value : std::numeric_limits<double>::quiet_NaN());
    return {exists ? Range::of(value) : Range{}, std::fabs(own_mass)};
  }
};

/// The sums behind the three norms of an array.
struct Norms {
  double absolute = 0;
  double square = 0;
  Largest largest;

  ISOBIT_INLINE static Norms of(double value, double area) {
    return {std::fabs(value) * area, value * value * area, {std::fabs(value)}};
  }
  ISOBIT_INLINE friend Norms operator+(const Norms& a, const Norms& b) {
    return {a.absolute + b.absolute, a.square + b.square, a.largest + b.largest};
  }
};

struct Comparison {
  Norms error;
  Norms exact;

  ISOBIT_INLINE friend Comparison operator+(const Comparison& a, const Comparison& b) {
    return {a.error + b.error, a.exact + b.exact};
  }
};

struct Compare {
  Cells cells;
  const double* carrier;  ///< null for the density
  const double* shown;
  const double* exact;

  ISOBIT_INLINE Comparison operator()(int i, int j, int k) const {
    const std::int64_t index = cells.extent.index(i, j, k);
    if (!cells.is_fluid(index) || (carrier != nullptr && carrier[index] == 0)) return {};
    return {Norms::of(shown[index] - exact[index], cells.area(j)), Norms::of(exact[index], cells.area(j))};
  }
};

}  // namespace isobit::advection
