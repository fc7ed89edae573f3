#pragma once

#include <span>
#include <vector>

#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/engines/trajectory.hpp"

namespace isobit::surface {

/// What trials have done since time 0, kept from tallies in whole numbers, so that it is the same wherever
/// they end.
class Ledger {
 public:
  Ledger(const System& system, Census census);

  /// Books the tally of the time from `now()` to `end`. Its slots count from `base_slot`.
  void book(std::span<const Count> totals, std::uint64_t base_slot, Tick end);

  Tick now() const { return now_; }
  const Census& census() const { return census_; }
  /// The end of the slot of the last event.
  Tick quiet_since() const { return quiet_since_; }
  /// Fills in the counts. The census is integrated as its sum over the starts of slots.
  void read(Reading& reading) const;
  void keep(Archive& archive);

 private:
  const Program& program_;
  Tick now_ = 0;
  Census census_;
  std::vector<__int128> census_sums_;
  std::int64_t trials_ = 0;
  std::vector<std::int64_t> events_;
  Tick quiet_since_ = 0;
};

}  // namespace isobit::surface
