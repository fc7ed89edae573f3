#include "isobit/reactor/model/timeline.hpp"

#include <algorithm>

namespace isobit::reactor {

double Curve::at(double time) const {
  const std::size_t next = std::ranges::lower_bound(times, time) - times.begin();
  if (next == 0) return initial;
  if (next == times.size()) return values.back();
  const double left = (times[next] - time) / (times[next] - times[next - 1]);
  return values[next] + left * (values[next - 1] - values[next]);
}

std::vector<double> Timeline::breaks() const {
  std::vector<double> times;
  for (const std::vector<Curve>* curves : {&positions, &quantities}) {
    for (const Curve& curve : *curves) times.insert(times.end(), curve.times.begin(), curve.times.end());
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

std::vector<double> values_at(const std::vector<Curve>& curves, double time) {
  std::vector<double> values;
  values.reserve(curves.size());
  for (const Curve& curve : curves) values.push_back(curve.at(time));
  return values;
}

}  // namespace isobit::reactor
