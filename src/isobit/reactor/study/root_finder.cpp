#include "isobit/reactor/study/root_finder.hpp"

#include <algorithm>
#include <cmath>

namespace isobit::reactor {

std::optional<double> RootFinder::next(const Point& point) {
  points_.push_back(point);
  (point.value < 0 ? below_ : above_) = point;
  if (points_.size() == 1) {
    const double step = (highest_ - lowest_) / 20;
    return point.x + step <= highest_ ? point.x + step : point.x - step;
  }
  const Point& last = points_[points_.size() - 2];
  const double secant = point.x - point.value * (point.x - last.x) / (point.value - last.value);
  if (!below_ || !above_) return towards_root(secant);
  const auto [low, high] = std::minmax(below_->x, above_->x);
  if (high - low <= 1e-7 * (highest_ - lowest_)) return std::nullopt;
  const std::size_t count = points_.size();
  const bool stalls = count > 3 && std::fabs(point.value) > 0.5 * std::fabs(points_[count - 3].value);
  return secant > low && secant < high && !stalls ? secant : (low + high) / 2;
}

std::optional<double> RootFinder::towards_root(double secant) const {
  const auto is_new = [&](double x) { return std::ranges::count(points_, x, &Point::x) == 0; };
  constexpr std::size_t kMostSecants = 12;
  if (std::isfinite(secant) && points_.size() < kMostSecants) {
    const double x = std::clamp(secant, lowest_, highest_);
    if (is_new(x)) return x;
  }
  for (const double end : {lowest_, highest_}) {
    if (is_new(end)) return end;
  }
  return std::nullopt;
}

}  // namespace isobit::reactor
