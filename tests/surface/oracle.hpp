#pragma once

#include <cstdint>
#include <vector>

#include "isobit/surface/engines/engine.hpp"

namespace isobit::surface {

/// What a run has come to.
struct Trace {
  std::vector<State> states;  ///< without gaps between rows
  /// By reaction.
  std::vector<std::int64_t> events;
  std::vector<std::int64_t> slot_sums;
  std::int64_t trials = 0;

  friend bool operator==(const Trace&, const Trace&) = default;
};

/// The definition of each mode, written plainly: no tiles, no tables and no lists of followers. It shares
/// only the random numbers, and the processes' patterns and tickets, with the code under test.
Trace run_oracle(const System& system, std::vector<State> states, Tick end);

}  // namespace isobit::surface
