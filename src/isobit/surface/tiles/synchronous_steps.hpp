#pragma once

#include <cstdint>

#include "isobit/surface/tiles/tile_copy.hpp"
#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/stages.hpp"

namespace isobit::surface {

/// The synchronous mode on a tile: every cell has a trial, which reads the old state and writes its own cell.
class SynchronousSteps {
 public:
  using Member = Worker;
  static constexpr int kOwnBytes = sizeof(Board);
  static constexpr int kAxes = 3;

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    const Cell& size = work.tile.size;
    int now = work.job.room.sites;
    int next = work.job.room.second_sites;
    for (int slot = 0; slot < work.window.slots(); ++slot) {
      team.each([&](int rank, Worker& /*worker*/) {
        for (int at = rank * kWordBytes; at < work.job.tiling.bytes; at += team.size() * kWordBytes) {
          store_word(work.array<State>(next + at), load_word(work.array<State>(now + at)));
        }
      });
      team.each([&](int rank, Worker& worker) {
        const int width = smaller(team.size(), 32);
        for (int row = rank / width; row < size[1] * size[2]; row += team.size() / width)
          try_row(work, slot, {rank % width, row % size[1], row / size[1]}, width, now, next, worker);
      });
      const int before = now;
      now = next;
      next = before;
    }
    return work.array<State>(now);
  }

 private:
  struct OldAndNew {
    const State* old_cell;
    State* new_cell;
    int sites_per_cell;

    ISOBIT_INLINE unsigned read(Offset offset) const { return old_cell[offset]; }
    /// Spectators are written too, as they were; in other cells that would undo those cells' own trials.
    ISOBIT_INLINE void write(Offset offset, unsigned state) const {
      if (offset >= 0 && offset < sites_per_cell) new_cell[offset] = static_cast<State>(state);
    }
  };

  ISOBIT_INLINE static void try_row(const TileWork& work, int slot, Cell cell, int step, int now, int next,
                                    Worker& worker) {
    const Tiling& tiling = work.job.tiling;
    const int y = tiling.wrapped(1, work.tile.corner[1] + cell[1]);
    const int z = tiling.wrapped(2, work.tile.corner[2] + cell[2]);
    if (y < 0 || z < 0) return;
    const std::uint32_t row = static_cast<std::uint32_t>(z) * tiling.size[1] + y;
    const auto home = [&](int x) { return tiling.wrapped(0, work.tile.corner[0] + x); };
    const auto counter_of = [&](int x) {
      return synchronous_counter(work.job.dynamics.random, work.window.slot(slot), home(x), row);
    };
    for_each_drawn(cell[0], step, work.tile.size[0], counter_of, [&](int x, const PhiloxWords& words) {
      if (home(x) < 0) return;
      cell[0] = x;
      const int offset = tiling.offset(cell);
      const OldAndNew around{work.array<State>(now + offset), work.array<State>(next + offset),
                             tiling.strides[0]};
      const int process = work.rules<kAnyShape>().pick_process(words.a);
      const bool in_core = tiling.in_core(work.tile, cell);
      worker.trials += in_core ? 1 : 0;
      if (const Look look = work.rules<kAnyShape>().look(around, process); look.may_fit())
        work.finish<kAnyShape>(around, process, look.seen(), dice_of(words), slot, in_core);
    });
  }
};

}  // namespace isobit::surface
