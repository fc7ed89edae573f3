#pragma once

#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"

namespace isobit::surface {

/// The type that CUDA's 64-bit atomics take.
using Count = unsigned long long;

/// What happened in a stretch of time, as an array of Count. Slots are counted from the stretch's first.
namespace tally {

inline constexpr int kTrials = 0;
/// One more than the slot of the last event, or 0.
inline constexpr int kAfterLastEvent = 1;
/// Not 0 if a window does not stand.
inline constexpr int kFailed = 2;
inline constexpr int kFirstCounter = 3;

ISOBIT_HD constexpr int events(int counter) { return kFirstCounter + 2 * counter; }
/// The sum of the events' slots, from which averages over time follow exactly.
ISOBIT_HD constexpr int slot_sum(int counter) { return events(counter) + 1; }
ISOBIT_HD constexpr int size(int counters) { return events(counters); }

/// Adds 0 or 1 events in the slot of the latest so far.
inline void add_events(Count* totals, std::uint32_t counter, Count count, Count slot) {
  Count* own = totals + events(0) + std::size_t{2} * counter;
  own[0] += count;
  own[1] += slot & -count;
  totals[kAfterLastEvent] = slot + 1;
}

/// Adds an entry of a tally that begins `slots` later.
ISOBIT_INLINE void add_entry(Count* total, const Count* part, int entry, std::uint64_t slots) {
  if (entry == kAfterLastEvent) {
    if (part[entry] != 0) total[entry] = part[entry] + slots;
    return;
  }
  const bool is_slot_sum = entry > kFirstCounter && (entry - kFirstCounter) % 2 == 1;
  total[entry] += part[entry] + (is_slot_sum ? part[entry - 1] * slots : 0);
}

/// Adds a tally of the same time and other cells.
inline void merge(Count* total, const Count* part, int size) {
  for (int entry = 0; entry < size; ++entry) {
    const Count later = total[entry] < part[entry] ? part[entry] : total[entry];
    total[entry] = entry == kAfterLastEvent ? later : total[entry] + part[entry];
  }
}

}  // namespace tally

/// What a member of a team has seen of its tile's core.
struct Worker {
  std::uint32_t trials = 0;
  bool saw_unknown = false;
};

}  // namespace isobit::surface
