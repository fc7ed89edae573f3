#pragma once

#include <span>
#include <vector>

#include "isobit/surface/observing/start.hpp"

namespace isobit::surface {

/// What has happened since time 0, kept from tallies in whole numbers, so that it is the same wherever they
/// end.
class Ledger {
 public:
  Ledger(const System& system, Census census);

  /// Books the tally of the time from `now()` to `end`. Its slots count from `base_slot`.
  void book(std::span<const Count> totals, std::uint64_t base_slot, Tick end);

  Tick now() const { return now_; }
  const Census& census() const { return census_; }
  std::int64_t trials() const { return trials_; }
  /// By reaction.
  const std::vector<std::int64_t>& events() const { return events_; }
  /// The end of the slot of the last event.
  Tick quiet_since() const { return quiet_since_; }

  /// Shares of all sites, by species.
  std::vector<double> coverages() const;
  /// The sum of the census over the starts of slots since the last call.
  std::vector<double> take_census_sums();

 private:
  System system_;
  Tick now_ = 0;
  Census census_;
  std::vector<__int128> census_sums_;
  std::int64_t trials_ = 0;
  std::vector<std::int64_t> events_;
  Tick quiet_since_ = 0;
};

/// The net number of each gas that some events, counted by reaction, make.
std::vector<double> gas_made(const Model& model, std::span<const std::int64_t> events,
                             std::span<const std::int64_t> earlier);

}  // namespace isobit::surface
