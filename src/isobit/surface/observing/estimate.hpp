#pragma once

#include <span>

#include "isobit/io/value.hpp"

namespace isobit::surface {

/// A mean over time, with one standard error.
struct Estimate {
  double value = 0;
  double error = 0;
  /// How many independent values the series is worth. Below about ten, the error is likely too small.
  double samples = 0;
  /// The slope of the series, in standard errors of a slope.
  double drift = 0;

  /// A table of `value` and `error`.
  Value entry(double factor = 1) const;
};

/// The ratio of all sums to all weights, from those of consecutive bins. Correlation between bins is summed
/// for as long as it can be told from noise (Geyer's initial monotone sequence). If the sums count events,
/// `quantum` is what one adds: having seen none does not make their rate certain.
Estimate estimate(std::span<const double> sums, std::span<const double> weights, double quantum = 0);

}  // namespace isobit::surface
