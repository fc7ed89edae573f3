#include "isobit/advection/variation.hpp"

#include <fmt/core.h>

#include <numbers>

#include "isobit/advection/survey.hpp"
#include "isobit/advection/terrain_kernels.hpp"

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

class Surveyor {
 public:
  Surveyor(const Terrain& terrain, const Places& places, flow::TimeField& field, const Origin& origin)
      : terrain_(terrain),
        field_(field),
        origin_(origin),
        is_split_(terrain.is_split() && !places.is_whole),
        last_values_(terrain.device(), places.cells.extent.size()),
        survey_{places.cells, places.axis, places.axis >= 0 && terrain.lines(places.axis).wraps,
                -1,           {},          last_values_.data()} {
    if (!is_split_) return;
    const Slab& slab = terrain.slab();
    shared_ = places.axis >= 0
                  ? terrain.face_field(places.axis)
                  : Field<double>(terrain.device(), slab, places.cells.extent.size() / slab.count, 1);
    if (places.axis == terrain.slab_axis()) survey_.wraps = false;
    if (slab.first + slab.count < slab.total) survey_.shared_axis = terrain.slab_axis();
  }

  /// Also gives the largest change from one period to the next.
  std::pair<Variation, double> over(const std::vector<flow::Period>& periods) {
    Variation total;
    double largest_change = 0;
    for (std::size_t n = 0; n < periods.size(); ++n) {
      const Extremes found = look(periods[n]);
      if (!std::isfinite(found.peak.value)) {
        origin_.fail_on_nan(fmt::format("in some cell near the time {:.6g}", periods[n].instant));
      }
      total.highest = std::max(total.highest, found.highest.value);
      total.lowest = std::min(total.lowest, found.lowest.value);
      for (int axis = 0; axis < 3; ++axis)
        total.slopes[axis] = std::max(total.slopes[axis], found.slopes[axis].value);
      total.peak = std::max(total.peak, found.peak.value);
      total.stretch = std::max(total.stretch, found.stretch.value);
      if (n == 0) continue;
      largest_change = std::max(largest_change, found.change.value);
      total.rate = std::max(total.rate, found.change.value / (periods[n].instant - periods[n - 1].instant));
    }
    return {total, largest_change};
  }

 private:
  Extremes look(const flow::Period& period) {
    survey_.values = field_.over(period);
    if (!field_.keeps_shape()) return measure();
    const double weight = std::exchange(survey_.values.first_weight, 1);
    if (!shape_) shape_ = measure();
    Extremes found = *shape_;
    const double high = found.highest.value;
    const double low = found.lowest.value;
    found.change = {std::fabs(weight - std::exchange(last_weight_, weight)) * std::max(high, -low)};
    found.highest = {std::max(weight * high, weight * low)};
    found.lowest = {std::min(weight * high, weight * low)};
    for (Largest& slope : found.slopes) slope.value = std::max(slope.value, 0.0) * std::fabs(weight);
    found.peak.value *= std::fabs(weight);
    found.stretch.value *= std::fabs(weight);
    return found;
  }

  Extremes measure() {
    const Device& device = terrain_.device();
    const Extent& cells = survey_.cells.extent;
    if (!is_split_) return reduce(device, cells, survey_);
    const Extent extent = survey_.axis < 0 ? cells : flow::faces_of(cells, survey_.axis);
    reduce(device, extent, CopyBlend{{cells}, extent, 0, survey_.values, shared_.data()});
    shared_.exchange_halos(terrain_.model().domain().axes[terrain_.slab_axis()].periodic);
    survey_.values = {shared_.data(), nullptr, 1, 0};
    return terrain_.total(cells, survey_);
  }

  const Terrain& terrain_;
  flow::TimeField& field_;
  const Origin& origin_;
  bool is_split_;
  Field<double> shared_;  ///< the values with the next slab's first
  Buffer<double> last_values_;
  Survey survey_;
  std::optional<Extremes> shape_;
  double last_weight_ = 0;
};

}  // namespace

Variation variation_of(const Terrain& terrain, const Places& places, flow::TimeField& field,
                       const Origin& origin, int most_samples) {
  Surveyor surveyor(terrain, places, field, origin);
  const double end = terrain.model().end;
  std::vector<flow::Period> knots;
  for (const double time : field.knots(end)) knots.push_back(flow::Period::at(time));
  if (!knots.empty()) return surveyor.over(knots).first;
  for (int samples = field.keeps_shape() ? 256 : 16;; samples *= 4) {
    const auto [variation, change] = surveyor.over(periods_of(end, samples));
    if (change <= 0.75 * variation.swing() || 4 * samples > most_samples) return variation;
  }
}

}  // namespace isobit::advection
