#pragma once

#include <cstdint>
#include <vector>

#include "isobit/surface/observing/cadence.hpp"

namespace isobit::surface {

/// What a time series needs of its samples so far.
struct SeriesPast {
  std::int64_t samples = 0;
  /// Of the last one.
  double time = 0;
  std::vector<std::int64_t> events;
  /// The first samples, whose temperature is not recorded yet because it had not changed.
  std::int64_t unheated = 0;
  double temperature = 0;
};

/// Where a run stood when it was last changed, or its start. An engine begins anew there with a clock and
/// counts of its own, and this translates between those and the run's.
struct Outset {
  std::int64_t changes = 0;
  double time = 0;
  /// For how long the temperature had been on its ramp. The engine's clock starts from this.
  double ramp_time = 0;
  std::int64_t events = 0;
  std::int64_t trials = 0;
  double last_event_time = 0;
  /// Empty for none.
  std::vector<std::int64_t> reaction_events;
  /// All that was due until then has been recorded. It is negative if nothing has.
  Moment observed{-1, -1};
  std::int64_t snapshots = 0;
  SeriesPast series;

  double engine_time(double run_time) const;
  void to_engine(const Leg& leg, Leg& engine_leg) const;
  /// `stop` is the run's time of the leg's next stop in time. The census stays integrated since the outset.
  void from_engine(double stop, Reading& reading) const;
};

}  // namespace isobit::surface
