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

  ISOBIT_INLINE friend Reaction operator+(const Reaction& a, const Reaction& b) {
    return {a.source + b.source, a.decay + b.decay, a.unmet + b.unmet};
  }
};

/// Decay, and then a source.
struct Change {
  double survival = 1;
  flow::Blend source;  ///< times its duration; without an array if there is none

  bool is_idle() const { return survival == 1 && source.first == nullptr; }
  ISOBIT_INLINE double added(std::int64_t index, double area) const {
    return source.first == nullptr ? 0 : source[index] * area;
  }
};

/// Changes the density. Tracers must come first.
struct React {
  Cells cells;
  bool non_negative;
  Change change;
  double* mass;

  struct Masses {
    double old;
    double left;  ///< after the decay
    double wanted;
    double changed;
  };

  ISOBIT_INLINE Masses masses_at(std::int64_t index, int row) const {
    const double left = mass[index] * change.survival;
    const double wanted = left + change.added(index, cells.area(row));
    return {mass[index], left, wanted, non_negative && wanted < 0 ? 0 : wanted};
  }

  ISOBIT_INLINE Reaction operator()(int i, int j, int k) const {
    const std::int64_t index = cells.extent.index(i, j, k);
    if (!cells.is_fluid(index)) return {};
    const auto [old, left, wanted, changed] = masses_at(index, j);
    mass[index] = changed;
    return {changed - left, old - left, changed - wanted};
  }
};

/// What React does without a source, and gives as `decay`. Unlike React, it vectorises.
struct Decay {
  Extent cells;
  double survival;
  double* mass;  ///< 0 in cells that are not fluid

  ISOBIT_INLINE double operator()(int i, int j, int k) const {
    const std::int64_t index = cells.index(i, j, k);
    const double old = mass[index];
    mass[index] = old * survival;
    return old - mass[index];
  }
};

struct TracerReaction {
  Reaction masses;
  Range ratios;

  ISOBIT_INLINE friend TracerReaction operator+(const TracerReaction& a, const TracerReaction& b) {
    return {a.masses + b.masses, a.ratios + b.ratios};
  }
};

/// Changes a tracer, whose carrier is about to change.
struct ReactTracer {
  React carrier;
  Change change;
  double* ratio;

  ISOBIT_INLINE TracerReaction operator()(int i, int j, int k) const {
    const std::int64_t index = carrier.cells.extent.index(i, j, k);
    if (!carrier.cells.is_fluid(index)) return {};
    const React::Masses mass = carrier.masses_at(index, j);
    const double old_ratio = ratio[index];
    const double ratio_left = old_ratio * change.survival;
    const double emitted = change.added(index, carrier.cells.area(j));
    // A trace of carrier cannot hold an emission: the ratio would overflow.
    const bool holds = mass.changed > 1e-100 * std::fabs(emitted);
    const double new_ratio = holds ? ratio_left + emitted / mass.changed : ratio_left;
    ratio[index] = new_ratio;
    const double left = mass.left * ratio_left;
    return {{mass.changed * new_ratio - left, mass.old * old_ratio - left, holds ? 0 : std::fabs(emitted)},
            Range::of(new_ratio)};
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

/// A substance as users see it: the density, or a mixing ratio.
struct Seen {
  Cells cells;
  const double* mass;
  const double* ratio;  ///< null for the density

  ISOBIT_INLINE double value(std::int64_t index, int row) const {
    if (ratio != nullptr) return ratio[index] + 0.0;  // never -0
    return (cells.areas == nullptr ? mass[index] : mass[index] / cells.area(row)) + 0.0;
  }
  /// A ratio means something only where it has a carrier.
  ISOBIT_INLINE bool exists(std::int64_t index) const {
    return ratio == nullptr ? cells.is_fluid(index) : mass[index] > 0;
  }
};

/// Writes a substance out. A ratio is NaN in a cell that is not fluid.
struct Show {
  Seen seen;
  double* shown;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const std::int64_t index = seen.cells.extent.index(i, j, k);
    const double value = seen.value(index, j);
    shown[index] = seen.ratio == nullptr || seen.cells.is_fluid(index)
                       ? value
                       : std::numeric_limits<double>::quiet_NaN();
  }
};

struct FindRange {
  Seen seen;

  ISOBIT_INLINE Range operator()(int i, int j, int k) const {
    const std::int64_t index = seen.cells.extent.index(i, j, k);
    return seen.exists(index) ? Range::of(seen.value(index, j)) : Range{};
  }
};

/// Gives the size of a substance's mass, and writes that of a tracer.
struct Weigh {
  Seen seen;
  double* tracer_masses;

  ISOBIT_INLINE double operator()(int i, int j, int k) const {
    const std::int64_t index = seen.cells.extent.index(i, j, k);
    if (seen.ratio == nullptr) return std::fabs(seen.mass[index]);
    tracer_masses[index] = seen.mass[index] * seen.ratio[index];
    return std::fabs(tracer_masses[index]);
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
  Seen seen;
  const double* exact;

  ISOBIT_INLINE Comparison operator()(int i, int j, int k) const {
    const std::int64_t index = seen.cells.extent.index(i, j, k);
    if (!seen.exists(index)) return {};
    const double area = seen.cells.area(j);
    return {Norms::of(seen.value(index, j) - exact[index], area), Norms::of(exact[index], area)};
  }
};

}  // namespace isobit::advection
