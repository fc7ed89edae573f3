#pragma once

#include "isobit/advection/cell_kernels.hpp"

// Kernels that show and measure a substance.
namespace isobit::advection {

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
