#pragma once

#include <cstddef>
#include <cstdint>

#include "isobit/surface/tiles/tile_copy.hpp"
#include "isobit/surface/tiles/windows.hpp"

namespace isobit::surface {

/// Where a team keeps its arrays, in bytes from the start of its memory, and their sizes.
struct Room {
  int counts = 0;
  int queue = 0;
  int queue_notes = 0;
  int tickets = 0;
  int patches = 0;
  int claims = 0;
  int columns = 0;
  int groups = 0;
  int sites = 0;
  int next_sites = 0;
  int tables = 0;
  int bytes = 0;

  /// Each counter has this many copies, a power of two, so that threads seldom meet at one.
  int count_copies = 1;
  /// Claim cells: 2^bits cells wide, so that a footprint covers two at most along each axis.
  Cell claim_bits{};
  Cell claim_strides{};
  int claim_count = 0;
  /// How many slots' trials join the queue at once.
  int slots_per_round = 1;
  /// How many groups of blocks are tried before their events are carried out.
  int groups_at_once = 0;
};

/// Counters of a team, at the start of its memory. Those that come in twos serve alternate turns.
struct Board {
  std::uint32_t summary[tally::kFirstCounter];
  int waiting[2];
  int events[2];
  int announced[2];
  int tied[2];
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
  Rules rules;
  std::byte* memory;

  template <class T>
  ISOBIT_INLINE T* array(int offset) const {
    return reinterpret_cast<T*>(memory + offset);
  }
  ISOBIT_INLINE Board& board() const { return *array<Board>(0); }
  ISOBIT_INLINE State* sites() const { return array<State>(job.room.sites); }

  /// Completes a trial that may fit. A window cannot stand if one in the core is left undecided.
  template <class Sites>
  ISOBIT_INLINE void finish(const Sites& around, int process, Dice dice, std::uint32_t slot, bool in_core,
                            int rank, Worker& worker) const {
    const int copies = job.room.count_copies;
    const EventCount count{array<std::uint32_t>(job.room.counts) + (rank & (copies - 1)), copies, &worker,
                           slot, in_core};
    if (!rules.finish(around, process, dice, count) && in_core) worker.failed = true;
  }
};

template <class Team>
ISOBIT_INLINE void clear_counts(Team& team, const TileWork& work) {
  const int words = work.job.room.counts / 4 + 2 * work.job.counters * work.job.room.count_copies;
  team.each([&](int rank, Worker& /*worker*/) {
    for (int index = rank; index < words; index += team.size()) work.array<std::uint32_t>(0)[index] = 0;
  });
}

/// Adds what a team has seen to a tally that other teams on a GPU add to as well.
template <class Team>
ISOBIT_INLINE void report_counts(Team& team, const TileWork& work, Count* totals) {
  std::uint32_t* summary = work.board().summary;
  team.each([&](int /*rank*/, Worker& worker) {
    team_add(summary + tally::kTrials, worker.trials);
    team_max(summary + tally::kAfterLastEvent, worker.after_last_event);
    if (worker.failed) team_add(summary + tally::kFailed, 1U);
    worker = {};
  });
  team.each([&](int rank, Worker& /*worker*/) {
    const int copies = work.job.room.count_copies;
    for (int entry = rank; entry < tally::size(work.job.counters); entry += team.size()) {
      Count sum = entry < tally::kFirstCounter ? summary[entry] : 0;
      for (int copy = 0; copy < copies && entry >= tally::kFirstCounter; ++copy) {
        sum +=
            work.array<std::uint32_t>(work.job.room.counts)[(entry - tally::kFirstCounter) * copies + copy];
      }
      if (entry == tally::kAfterLastEvent) {
        team_max(totals + entry, sum);
      } else if (sum != 0) {
        team_add(totals + entry, sum);
      }
    }
  });
}

/// Takes a tile through its window. `advance(team, work)` applies the trials and returns the tile's sites.
template <int kAxes, class Team, class Advance>
ISOBIT_INLINE void run_tile(Team& team, const TileWork& work, const State* from, State* to, Count* totals,
                            Advance&& advance) {
  const Tiling& tiling = work.job.tiling;
  clear_counts(team, work);
  team.copy(TileLoad<kAxes>{tiling, work.tile, from, work.sites(), static_cast<State>(work.job.rules.wall)});
  const State* sites = advance(team, work);
  team.copy(CoreStore<kAxes>{tiling, work.tile, sites, to});
  report_counts(team, work, totals);
}

}  // namespace isobit::surface
