#pragma once

#include <span>

namespace isobit::surface {

/// A mean over time, with one standard error.
struct Estimate {
  double value = 0;
  double error = 0;
  /// How many independent values the series is worth. Below about ten, the error is likely too small.
  double samples = 0;
};

/// From the sums and the weights of consecutive bins. Correlation between bins is summed for as long as it
/// can be told from noise (Geyer's initial monotone sequence).
Estimate estimate(std::span<const double> sums, std::span<const double> weights);

}  // namespace isobit::surface
