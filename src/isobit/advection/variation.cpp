#include "isobit/advection/variation.hpp"

#include <fmt/core.h>

#include <numbers>

namespace isobit::advection {
namespace {

// Uneven, so that a periodic field is not always seen in one phase.
std::vector<flow::Period> periods_of(double end, int count) {
  const auto edge = [&](int n) {
    if (n == 0 || n == count) return n == 0 ? 0 : end;
    const double turn = n * std::numbers::phi;
    return end * (n + (turn - std::floor(turn) - 0.5) / 2) / count;
  };
  std::vector<flow::Period> periods(count);
  for (int n = 0; n < count; ++n) periods[n] = flow::Period::between(edge(n), edge(n + 1));
  return periods;
}

class Sampler {
 public:
  Sampler(const Terrain& terrain, const Places& places, flow::TimeField& field, const Origin& origin)
      : field_(field), origin_(origin), surveyor_(terrain, places, !field.keeps_shape()) {}

  /// Also gives the largest change from one period to the next.
  std::pair<Variation, double> over(const std::vector<flow::Period>& periods) {
    Variation total;
    double largest_change = 0;
    for (std::size_t n = 0; n < periods.size(); ++n) {
      const Extremes found = look(periods[n]);
      if (!std::isfinite(found.peak + found.flaw)) {
        origin_.fail_on_nan(fmt::format("in some cell near the time {:.6g}", periods[n].instant));
      }
      total.highest = std::max(total.highest, found.highest);
      total.lowest = std::min(total.lowest, found.lowest);
      for (int axis = 0; axis < 3; ++axis)
        total.slopes[axis] = std::max(total.slopes[axis], found.slopes[axis]);
      total.peak = std::max(total.peak, found.peak);
      total.stretch = std::max(total.stretch, found.stretch);
      if (n == 0) continue;
      largest_change = std::max(largest_change, found.change);
      total.rate = std::max(total.rate, found.change / (periods[n].instant - periods[n - 1].instant));
    }
    return {total, largest_change};
  }

 private:
  Extremes look(const flow::Period& period) {
    flow::Blend values = field_.over(period);
    if (!field_.keeps_shape()) return surveyor_.measure(values);
    const double weight = std::exchange(values.first_weight, 1);
    if (!shape_) shape_ = surveyor_.measure(values);
    Extremes found = *shape_;
    const double high = found.highest;
    const double low = found.lowest;
    found.change = std::fabs(weight - std::exchange(last_weight_, weight)) * std::max(high, -low);
    found.highest = std::max(weight * high, weight * low);
    found.lowest = std::min(weight * high, weight * low);
    for (double& slope : found.slopes.values) slope *= std::fabs(weight);
    found.peak *= std::fabs(weight);
    found.stretch *= std::fabs(weight);
    return found;
  }

  flow::TimeField& field_;
  const Origin& origin_;
  Surveyor surveyor_;
  std::optional<Extremes> shape_;
  double last_weight_ = 0;
};

}  // namespace

Variation variation_of(const Terrain& terrain, const Places& places, flow::TimeField& field,
                       const Origin& origin, int most_samples) {
  Sampler sampler(terrain, places, field, origin);
  const double end = terrain.model().end;
  std::vector<flow::Period> knots;
  for (const double time : field.knots(end)) knots.push_back(flow::Period::at(time));
  if (!knots.empty()) return sampler.over(knots).first;
  for (int samples = field.keeps_shape() ? 256 : 16;; samples *= 4) {
    const auto [variation, change] = sampler.over(periods_of(end, samples));
    if (change <= 0.75 * variation.swing() || 4 * samples > most_samples) return variation;
  }
}

}  // namespace isobit::advection
