#include "isobit/surface/observing/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace isobit::surface {
namespace {

double covariance(const std::vector<double>& residuals, int lag) {
  return std::inner_product(residuals.begin() + lag, residuals.end(), residuals.begin(), 0.0);
}

// The error of the sum of at least two residuals, which are not all 0.
Estimate scatter_of(const std::vector<double>& residuals) {
  const auto count = static_cast<int>(residuals.size());
  const double spread = covariance(residuals, 0);
  double variance = -spread;
  double previous = 2 * spread;
  int lags = 0;
  for (; lags + 2 <= count / 2; lags += 2) {
    previous = std::min(previous, covariance(residuals, lags) + covariance(residuals, lags + 1));
    if (previous <= 0) break;
    variance += 2 * previous;
  }
  // Residuals about their own mean lack a share of the variance for each lag summed.
  const double share_kept = (1 - static_cast<double>(lags) / count) * (1 - std::max(lags - 1.0, 0.0) / count);
  variance = std::max(variance / share_kept, spread * count / (count - 1));
  const double samples = count * spread / variance;

  // The variance is itself uncertain (Student), and where rare events make the mean, it is too small just
  // when the mean is (Edgeworth). Both terms keep the promise of 95 % at two errors.
  const double freedom = (count - 1.0) / std::max(lags, 1);
  const double per_deviation = 1 / std::sqrt(spread);
  double skew = 0;
  for (const double residual : residuals) {
    const double scaled = residual * per_deviation;
    skew += scaled * scaled * scaled;
  }
  const double widening =
      1 + 1.25 / freedom + 1.55 / (freedom * freedom) + 1.2 * skew * skew * count / samples;
  return {.error = widening * std::sqrt(variance), .samples = samples};
}

// `shares` are the bins' weights, which add up to 1. Scatter below `rounding` cannot be seen.
double drift_of(std::vector<double> residuals, const std::vector<double>& shares, double rounding) {
  constexpr std::size_t kFewestBins = 4;
  if (residuals.size() < kFewestBins) return 0;
  std::vector<double> places(shares.size());
  std::iota(places.begin(), places.end(), 0.0);
  const double middle = std::inner_product(places.begin(), places.end(), shares.begin(), 0.0);
  double moment = 0;
  for (std::size_t bin = 0; bin < places.size(); ++bin) {
    places[bin] -= middle;
    moment += shares[bin] * places[bin] * places[bin];
  }
  if (!(moment > 0)) return 0;
  const double slope = std::inner_product(places.begin(), places.end(), residuals.begin(), 0.0) / moment;
  for (std::size_t bin = 0; bin < places.size(); ++bin) residuals[bin] -= slope * places[bin] * shares[bin];
  const bool scatters = std::sqrt(covariance(residuals, 0)) > rounding;
  return slope * std::sqrt(moment) / (scatters ? scatter_of(residuals).error : rounding);
}

}  // namespace

Value Estimate::entry(double factor) const {
  Value table;
  table["value"] = value * factor;
  table["error"] = error * factor;
  return table;
}

Estimate estimate(std::span<const double> sums, std::span<const double> weights, double quantum) {
  const double weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (weight == 0) return {};
  const double mean = std::accumulate(sums.begin(), sums.end(), 0.0) / weight;
  std::vector<double> residuals;
  std::vector<double> shares;
  residuals.reserve(sums.size());
  shares.reserve(sums.size());
  for (std::size_t bin = 0; bin < sums.size(); ++bin) {
    if (weights[bin] == 0 && sums[bin] == 0) continue;
    residuals.push_back((sums[bin] - mean * weights[bin]) / weight);
    shares.push_back(weights[bin] / weight);
  }
  // Sums are differences of totals since time 0.
  const double rounding = std::max(0x1p-42 * std::fabs(mean), 0x1p-500);
  if (residuals.size() < 2 || std::sqrt(covariance(residuals, 0)) <= rounding) {
    // A mean count of 3 gives none once in twenty times. A lone bin's count is taken to be Poisson's.
    const double noise = residuals.size() < 2 ? std::sqrt(quantum * std::fabs(mean * weight)) : 0;
    return {mean, (1.5 * quantum + noise) / std::fabs(weight), static_cast<double>(residuals.size())};
  }
  Estimate result = scatter_of(residuals);
  result.value = mean;
  result.drift = drift_of(std::move(residuals), shares, rounding);
  return result;
}

}  // namespace isobit::surface
