#pragma once

#include <cstdint>

#include "isobit/surface/tiles/tile_copy.hpp"
#include "isobit/surface/tiles/tile_job.hpp"

// What a team does with a tile before and after its trials.
namespace isobit::surface {

template <class Team>
ISOBIT_INLINE void clear_counts(Team& team, const TileWork& work) {
  const int words =
      TileWork::count_words(work.job.room.slot_stride != 0, work.window.slots(), work.job.counters);
  team.each([&](int rank, Worker& /*worker*/) {
    if (rank == 0) work.board() = {};
    for (int index = rank; index < words; index += team.size()) work.counts()[index] = 0;
  });
}

ISOBIT_INLINE void report_counter(int counter, std::uint32_t events, Count slot_sum, Count* totals) {
  if (events == 0) return;
  team_add(totals + tally::events(counter), Count{events});
  team_add(totals + tally::slot_sum(counter), slot_sum);
}

/// A member's share of the counts, in each of their two forms. Both return one more than the last slot in
/// which it saw an event, or 0.
ISOBIT_INLINE int report_by_slot(const TileWork& work, int rank, int team, Count* totals) {
  const int counters = work.job.counters;
  // Several members share the slots of a counter, so that none has a long way to go.
  const int sharers = smaller(larger(team / counters, 1), 8);
  int after_last = 0;
  for (int item = rank; item < sharers * counters; item += team) {
    const int counter = item % counters;
    std::uint32_t events = 0;
    Count slot_sum = 0;
    for (int slot = item / counters; slot < work.window.slots(); slot += sharers) {
      const std::uint32_t count = work.counts()[slot * counters + counter];
      events += count;
      slot_sum += Count{count} * slot;
      after_last = count != 0 ? larger(after_last, slot + 1) : after_last;
    }
    report_counter(counter, events, slot_sum, totals);
  }
  return after_last;
}

ISOBIT_INLINE int report_sums(const TileWork& work, int rank, int team, Count* totals) {
  const int counters = work.job.counters;
  for (int counter = rank; counter < counters; counter += team)
    report_counter(counter, work.counts()[counter], work.counts()[counters + counter], totals);
  int after_last = 0;
  for (int slot = rank; slot < work.window.slots(); slot += team)
    after_last = work.counts()[2 * counters + slot] != 0 ? slot + 1 : after_last;
  return after_last;
}

/// Adds what a team has seen to a tally that other teams on a GPU add to as well.
template <class Team>
ISOBIT_INLINE void report_counts(Team& team, const TileWork& work, Count* totals) {
  Board& board = work.board();
  team.each([&](int /*rank*/, Worker& worker) {
    team_add(&board.trials, worker.trials);
    if (worker.saw_unknown) work.fail();
  });
  team.each([&](int rank, Worker& /*worker*/) {
    if (rank == 0) {
      team_add(totals + tally::kTrials, Count{board.trials});
      if (board.failures != 0) team_add(totals + tally::kFailed, Count{1});
    }
    const int after_last = work.job.room.slot_stride != 0 ? report_by_slot(work, rank, team.size(), totals)
                                                          : report_sums(work, rank, team.size(), totals);
    if (after_last != 0) team_max(totals + tally::kAfterLastEvent, static_cast<Count>(after_last));
  });
}

template <int kAxes, class Team>
ISOBIT_INLINE void load_tile(Team& team, const TileWork& work, const State* lattice) {
  team.copy(TileLoad<kAxes>{work.job.tiling, work.tile, lattice, work.sites(),
                            static_cast<State>(work.job.rules.wall)});
}

/// Takes a tile through its window. `advance(team, work)` applies the trials and returns the tile's sites.
template <class Team, class Advance>
ISOBIT_INLINE void run_tile(Team& team, const TileWork& work, const State* from, State* to, Count* totals,
                            const Advance& advance) {
  clear_counts(team, work);
  load_tile<Advance::kAxes>(team, work, from);
  const State* sites = advance(team, work);
  team.copy(CoreStore<Advance::kAxes>{work.job.tiling, work.tile, sites, to});
  report_counts(team, work, totals);
}

}  // namespace isobit::surface
