#pragma once

#include <cstdint>
#include <vector>

#include "isobit/compute/errors.hpp"

namespace isobit::reactor {

inline constexpr int kMostSteps = 1'000'000;
inline constexpr int kMostSamples = 1'000'000;
inline constexpr int kMostSnapshots = 10'000;

/// How a transient is stepped and observed. Times are in s.
struct Schedule {
  double end = 0;
  Location end_location;
  /// Between the rows of the history.
  double sample = 0;
  /// Besides the start and the end: listed times, or an interval.
  std::vector<double> snapshots;
  double snapshot_interval = 0;
  /// The relative error of a step.
  double tolerance = 0;
  double longest_step = 0;
  /// Whether all steps are the longest, whatever their error.
  bool fixed_step = false;

  /// Snapshot 0 is the start. Past the last, the time is infinite.
  double snapshot_time(std::int64_t index) const;
};

/// A whole number of intervals, rounded so that 3 times 0.1 is 0.3.
double multiple(std::int64_t count, double interval);

}  // namespace isobit::reactor
