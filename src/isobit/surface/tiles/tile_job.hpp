#pragma once

#include <cstddef>
#include <cstdint>

#include "isobit/surface/rules/rule.hpp"
#include "isobit/surface/tiles/team.hpp"
#include "isobit/surface/tiles/windows.hpp"

namespace isobit::surface {

/// The start of a team's memory.
struct alignas(16) Board {
  /// What one round of a team leaves for the next. Rounds use the two in turn.
  struct alignas(8) Turn {
    int queued;
    int announced;
  } turns[2];
  std::uint32_t trials;
  std::uint32_t failures;
};

enum class ClaimKind : std::uint8_t { kNone, kBoxes, kSites };

/// Where a team keeps its other arrays, in bytes from the start of its memory, and their sizes.
struct Room {
  int tables = 0;
  /// See TileWork::count_words.
  int counts = 0;
  int claims = 0;
  int blocks = 0;
  int sites = 0;
  /// Each site's next state in the synchronous mode.
  int second_sites = 0;
  int bytes = 0;

  /// The number of counters if events are counted by slot, and otherwise 0.
  int slot_stride = 0;
  /// How trials claim sites, where the table for that lies among the rules, and how many claims there are.
  ClaimKind claim_kind = ClaimKind::kNone;
  int claim_table = 0;
  int claim_count = 0;
  /// The claims in a row of BoxClaims.
  int claim_stride = 0;
  /// Each of SiteClaims stands for 2^shift sites.
  int claim_shift = 0;
  /// Whether any of their footprints needs more than four.
  bool claims_many = false;
  /// How many slots' trials join the queue at once.
  int slots_per_round = 1;
  /// The most that a tile has, and for how many rounds the team has a member for each of them and each slot.
  int patches = 0;
  int longest_spell = 1;
};

/// All that the tiles of a run have in common.
struct TileJob {
  Dynamics dynamics;
  Tiling tiling;
  RuleIndex rules;
  Room room;
  int counters = 0;
};

/// One tile in one window.
struct TileWork {
  const TileJob& job;
  Tile tile;
  Window window;
  const std::byte* tables;
  std::byte* memory;

  template <class T>
  ISOBIT_INLINE T* array(int offset) const {
    return reinterpret_cast<T*>(memory + offset);
  }
  ISOBIT_INLINE Board& board() const { return *array<Board>(0); }
  ISOBIT_INLINE State* sites() const { return array<State>(job.room.sites); }

  template <int kShape>
  ISOBIT_INLINE Rules<kShape> rules() const {
    return {tables, job.rules};
  }

  /// Events are counted by slot and counter where there is room for that. Otherwise each counter has its
  /// events and the sum of their slots, and after those each slot has its events. Before them all lie
  /// counters that take the halo's events, which spares a branch.
  ISOBIT_HD static int count_words(bool by_slot, int slots, int counters) {
    return by_slot ? slots * counters : 2 * counters + slots;
  }
  ISOBIT_INLINE std::uint32_t* counts() const { return array<std::uint32_t>(job.room.counts); }

  ISOBIT_INLINE void fail() const { team_add(&board().failures, 1U); }

  /// Completes a trial that may fit. A window cannot stand if one in the core is left undecided.
  template <int kShape, class Sites>
  ISOBIT_INLINE void finish(const Sites& around, int process, unsigned seen, Dice dice, int slot,
                            bool in_core) const {
    std::uint32_t* row = counts() + (in_core ? slot * job.room.slot_stride : -job.counters);
    const bool has_sums = in_core && job.room.slot_stride == 0;
    const auto count = [&](std::uint32_t counter, std::uint32_t events) {
      team_add(row + counter, events);
      if (!has_sums) return;
      team_add(row + job.counters + counter, events * slot);
      team_add(row + 2 * job.counters + slot, events);
    };
    if (!rules<kShape>().finish(around, process, seen, dice, count) && in_core) fail();
  }
};

}  // namespace isobit::surface
