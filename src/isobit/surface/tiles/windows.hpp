#pragma once

#include <cstdint>

#include "isobit/surface/tiles/tally.hpp"
#include "isobit/surface/tiles/tiling.hpp"

namespace isobit::surface {

/// A window's slots can be counted in a byte.
inline constexpr int kMostWindowSlots = 255;

/// A stretch of time in which tiles do not talk.
struct Window {
  std::uint64_t first_slot = 0;
  /// Ticks, counted from that slot.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  /// As far towards `stop` as `most_slots` allow, in windows of equal length.
  ISOBIT_INLINE static Window towards(Tick now, Tick stop, int most_slots) {
    const std::uint64_t first = slot_of(now);
    const std::uint64_t last_alike = first | 0xFFFFFF;
    const auto ahead =
        static_cast<int>((next_slot(stop) <= last_alike ? next_slot(stop) : last_alike + 1) - first);
    const Tick length = Tick(pieces(ahead, pieces(ahead, most_slots))) << kTimeBits;
    const Tick origin = first << kTimeBits;
    return {first, static_cast<std::uint32_t>(now - origin),
            static_cast<std::uint32_t>(stop - origin < length ? stop - origin : length)};
  }

  ISOBIT_INLINE int slots() const { return static_cast<int>((end + (1U << kTimeBits) - 1) >> kTimeBits); }
  /// The high words of a window's slots are alike, which spares each trial a 64-bit sum.
  ISOBIT_INLINE std::uint64_t slot(std::uint32_t number) const {
    return first_slot >> 32 << 32 | (static_cast<std::uint32_t>(first_slot) + number);
  }
  ISOBIT_INLINE Tick end_tick() const { return (first_slot << kTimeBits) + end; }
  ISOBIT_INLINE bool holds(std::uint32_t tick) const { return tick - begin < end - begin; }
};

/// Steers a run through a list of stops, in windows about as long as will stand. On a GPU it lives in the
/// card's memory, so that no window waits for the host.
struct Pilot {
  Tick now = 0;
  /// The slot from which the stops' tallies count.
  std::uint64_t base_slot = 0;
  Window window;
  int stop = 0;
  int stops = 0;
  /// Which of the two copies of the lattice holds the present.
  int current = 0;
  /// A single slot has failed, so halving cannot help.
  bool stuck = false;
  float span = 1;
  /// How many stops a window may reach.
  int most_legs = 1;
  float growth = 1.15F;
  std::int64_t windows = 0;
  std::int64_t redone = 0;

  ISOBIT_INLINE bool is_running() const { return stop < stops && !stuck; }

  /// Sets the next window. `ticks` are the stops.
  ISOBIT_INLINE void aim(const Tick* ticks, int most_slots) {
    while (stop < stops && ticks[stop] <= now) ++stop;
    if (stop == stops) return;
    const Tick farthest = ticks[smaller(stop + most_legs, stops) - 1];
    window = Window::towards(now, farthest, smaller(most_slots, static_cast<int>(span)));
  }

  ISOBIT_INLINE void begin(const Tick* ticks, int count) {
    base_slot = slot_of(now);
    stop = 0;
    stops = count;
    aim(ticks, kMostWindowSlots);
  }

  /// Adds an entry of the tally of a leg of the window to that of its stop. Each tally has `size` entries.
  ISOBIT_INLINE void add_to_stop(Count* tallies, int size, const Count* totals, int entry,
                                 int leg = 0) const {
    tally::add_entry(tallies + std::int64_t{stop + leg} * size, totals, entry, window.first_slot - base_slot);
  }

  ISOBIT_INLINE void keep_window(const Tick* ticks) {
    ++windows;
    now = window.end_tick();
    current ^= 1;
    if (2.0F * window.slots() > span && span < kMostWindowSlots) span *= growth;
    aim(ticks, kMostWindowSlots);
  }

  // The span settles where about one window in fifty fails.
  ISOBIT_INLINE void redo_window(const Tick* ticks) {
    ++redone;
    const int slots = window.slots();
    stuck = slots == 1;
    span = slots < 2 ? 1 : 0.87F * slots;
    growth = 1.003F;
    aim(ticks, (slots + 1) / 2);
  }
};

}  // namespace isobit::surface
