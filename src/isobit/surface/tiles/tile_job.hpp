#pragma once

#include <cstddef>
#include <cstdint>

#include "isobit/surface/tiles/team.hpp"
#include "isobit/surface/tiles/tile_copy.hpp"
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

/// Where a team keeps its other arrays, in bytes from the start of its memory, and their sizes.
struct Room {
  int tables = 0;
  /// Events by slot and counter.
  int counts = 0;
  int claims = 0;
  int blocks = 0;
  int columns = 0;
  int rows = 0;
  int sites = 0;
  /// A second byte for each site: its next state in the synchronous mode, or SortedTrials' stamp.
  int second_sites = 0;
  int bytes = 0;

  /// The longest window that `counts` has room for.
  int most_slots = kMostWindowSlots;
  /// Claim cells: 2^bits cells wide, so that a footprint covers two at most along each axis.
  Cell claim_bits{};
  Cell claim_strides{};
  int claim_count = 0;
  /// How many slots' trials join the queue at once.
  int slots_per_round = 1;

  int most_columns = 0;
  int most_rows = 0;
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
  template <int kShape, class Sites>
  ISOBIT_INLINE void finish(const Sites& around, int process, Dice dice, int slot, bool in_core,
                            Worker& worker) const {
    std::uint32_t* counts = array<std::uint32_t>(job.room.counts) + slot * job.counters;
    const auto count = [&](std::uint32_t counter) { team_count(counts + counter, in_core); };
    if (!rules.finish<kShape>(around, process, dice, count) && in_core) worker.failed = true;
  }
};

template <class Team>
ISOBIT_INLINE void clear_counts(Team& team, const TileWork& work) {
  team.each([&](int rank, Worker& /*worker*/) {
    if (rank == 0) work.board() = {};
    for (int index = rank; index < work.window.slots() * work.job.counters; index += team.size()) {
      work.array<std::uint32_t>(work.job.room.counts)[index] = 0;
    }
  });
}

/// Adds what a team has seen to a tally that other teams on a GPU add to as well.
template <class Team>
ISOBIT_INLINE void report_counts(Team& team, const TileWork& work, Count* totals) {
  Board& board = work.board();
  team.each([&](int /*rank*/, Worker& worker) {
    team_add(&board.trials, worker.trials);
    team_count(&board.failures, worker.failed);
  });
  team.each([&](int rank, Worker& /*worker*/) {
    if (rank == 0) {
      team_add(totals + tally::kTrials, Count{board.trials});
      if (board.failures != 0) team_add(totals + tally::kFailed, Count{1});
    }
    for (int counter = rank; counter < work.job.counters; counter += team.size()) {
      std::uint32_t events = 0;
      Count slot_sum = 0;
      int after_last = 0;
      for (int slot = 0; slot < work.window.slots(); ++slot) {
        const std::uint32_t count =
            work.array<std::uint32_t>(work.job.room.counts)[slot * work.job.counters + counter];
        events += count;
        slot_sum += Count{count} * slot;
        after_last = count != 0 ? slot + 1 : after_last;
      }
      if (events == 0) continue;
      team_add(totals + tally::events(counter), Count{events});
      team_add(totals + tally::slot_sum(counter), slot_sum);
      team_max(totals + tally::kAfterLastEvent, static_cast<Count>(after_last));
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
