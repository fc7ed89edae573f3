#include "isobit/surface/observing/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace isobit::surface {

Estimate estimate(std::span<const double> sums, std::span<const double> weights) {
  const double weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (weight == 0) return {};
  const double mean = std::accumulate(sums.begin(), sums.end(), 0.0) / weight;
  std::vector<double> residuals;
  for (std::size_t bin = 0; bin < sums.size(); ++bin) {
    if (weights[bin] > 0) residuals.push_back((sums[bin] / weights[bin] - mean) * (weights[bin] / weight));
  }
  const auto count = static_cast<int>(residuals.size());
  const auto covariance = [&](int lag) {
    return std::inner_product(residuals.begin() + lag, residuals.end(), residuals.begin(), 0.0);
  };
  const double spread = covariance(0);
  if (count < 2 || std::sqrt(spread) <= 0x1p-50 * std::fabs(mean))
    return {mean, 0, static_cast<double>(count)};

  double variance = -spread;
  double previous = 2 * spread;
  int lags = 0;
  for (; lags + 2 <= count / 2; lags += 2) {
    previous = std::min(previous, covariance(lags) + covariance(lags + 1));
    if (previous <= 0) break;
    variance += 2 * previous;
  }
  // Residuals about their own mean lack a share of the variance for each lag summed.
  const double share_kept = (1 - static_cast<double>(lags) / count) * (1 - std::max(lags - 1.0, 0.0) / count);
  variance = std::max(variance / share_kept, spread * count / (count - 1));
  // The variance is itself uncertain. Student's factor at two errors keeps their promise of 95 %.
  const double freedom = (count - 1.0) / std::max(lags, 1);
  const double widening = 1 + 1.25 / freedom + 1.55 / (freedom * freedom);
  return {mean, widening * std::sqrt(variance), count * spread / variance};
}

}  // namespace isobit::surface
