#include "isobit/reactor/kinetics/schedule.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>

namespace isobit::reactor {

double Schedule::snapshot_time(std::int64_t index) const {
  if (index == 0 || snapshot_interval > 0) return multiple(index, snapshot_interval);
  return index <= std::ssize(snapshots) ? snapshots[index - 1] : std::numeric_limits<double>::infinity();
}

double multiple(std::int64_t count, double interval) {
  double time = static_cast<double>(count) * interval;
  const std::string digits = fmt::format("{:.14e}", time);
  std::from_chars(digits.data(), digits.data() + digits.size(), time);
  return time;
}

}  // namespace isobit::reactor
