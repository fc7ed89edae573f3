#pragma once

#include <cstdint>

#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/stages.hpp"

namespace isobit::surface {

/// The block modes on a tile. The trials of a stage cannot meet, so they need no order. Those that may fit
/// are gathered before they are finished, since they are the few and the slow.
class BlockStages {
 public:
  using Member = Worker;
  static constexpr int kRows = Stage::kRowsPerGroup;

  /// Where a column's or a row's blocks begin, and how far their trials are shifted along the other axis.
  struct alignas(4) Line {
    std::int16_t origin;
    std::int16_t shift;
  };
  struct alignas(8) Column {
    Line line;
    int number;
  };
  struct alignas(16) Group {
    Line rows[kRows];
    int number;
  };

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    const Cell& block = work.job.dynamics.block;
    const Spans columns(work.job.tiling, work.tile, 0, block[0]);
    const Spans groups(work.job.tiling, work.tile, 1, kRows * block[1]);
    const Grid grid{columns.count(),
                    1.0F / static_cast<float>(columns.count()),
                    {larger(0, columns[0].origin), larger(0, groups[0].origin)},
                    {columns[columns.count() - 1].end, groups[groups.count() - 1].end}};
    const int items = columns.count() * groups.count();
    const int at_once = pieces(items, pieces(items, work.job.room.groups_at_once));
    int turn = 0;
    for (int slot = 0; slot < work.window.slots(); ++slot) {
      const Stage stage(work.job.dynamics, work.window.first_slot + slot);
      team.each(
          [&](int rank, Worker& /*worker*/) { lay_out(work, stage, columns, groups, rank, team.size()); });
      for (int first = 0; first < items; first += at_once, turn ^= 1) {
        int* events = work.board().events;
        team.each([&](int rank, Worker& worker) {
          if (rank == 0) events[turn ^ 1] = 0;
          const int last = smaller(items, first + at_once);
          for (int item = first + rank; item < last; item += team.size())
            try_group(work, stage, grid, item, events + turn, worker);
        });
        team.each([&](int rank, Worker& worker) {
          const int count = events[turn];
          for (int index = rank; index < count; index += team.size()) {
            finish(work, stage, slot, work.array<std::uint32_t>(work.job.room.queue)[index], rank, worker);
          }
        });
      }
    }
    return work.sites();
  }

  /// An event is, from the top: its process, its group and row, and its column.
  static constexpr int kColumnBits = 9;
  static constexpr int kRowBits = 10;

 private:
  struct Grid {
    int columns;
    float per_column;
    /// The part of the tile that is lattice.
    int begin[2];
    int end[2];
  };

  ISOBIT_INLINE static Cell cell_at(const Line& column, const Line& row) {
    return {column.origin + row.shift, row.origin + column.shift, 0};
  }

  ISOBIT_INLINE static void lay_out(const TileWork& work, const Stage& stage, const Spans& columns,
                                    const Spans& groups, int rank, int size) {
    constexpr int kNowhere = -1000;
    const auto line = [](int origin, int shift) {
      return Line{static_cast<std::int16_t>(origin), static_cast<std::int16_t>(shift)};
    };
    for (int index = size - 1 - rank; index < columns.count(); index += size) {
      const Span span = columns[index];
      work.array<Column>(work.job.room.columns)[index] = {line(span.origin, stage.shift_y(span.number)),
                                                          span.number};
    }
    for (int index = rank; index < kRows * groups.count(); index += size) {
      const Span span = groups[index / kRows];
      const int row = index % kRows;
      const int origin = span.origin + row * work.job.dynamics.block[1];
      Group& group = work.array<Group>(work.job.room.groups)[index / kRows];
      group.rows[row] = line(origin < span.end ? origin : kNowhere, stage.shift_x(kRows * span.number + row));
      if (row == 0) group.number = span.number;
    }
  }

  ISOBIT_INLINE static void try_group(const TileWork& work, const Stage& stage, const Grid& grid, int item,
                                      int* events, Worker& worker) {
    const TileJob& job = work.job;
    // Exact for numbers this small, and far quicker than a division.
    const auto group_index = static_cast<int>((static_cast<float>(item) + 0.5F) * grid.per_column);
    const int column_index = item - group_index * grid.columns;
    const Column column = work.array<Column>(job.room.columns)[column_index];
    const Group group = work.array<Group>(job.room.groups)[group_index];
    const PhiloxWords drawn = stage.process_words(column.number, group.number);
    const std::uint32_t words[kRows] = {drawn.a, drawn.b, drawn.c, drawn.d};
    std::uint32_t processes[kRows];
    bool may_fit[kRows];
    int count = 0;
    for (int row = 0; row < kRows; ++row) {
      const Cell cell = cell_at(column.line, group.rows[row]);
      bool inside = true;
      for (int axis = 0; axis < 2; ++axis)
        inside &= is_within(cell[axis], grid.begin[axis], grid.end[axis] - grid.begin[axis]);
      worker.trials += job.tiling.in_core<2>(work.tile, cell) ? 1 : 0;
      processes[row] = work.rules.pick_process(words[row]);
      const PlainSites around{work.sites() + (inside ? job.tiling.offset(cell) : job.tiling.origin)};
      may_fit[row] = work.rules.may_fit(around, processes[row]);
      may_fit[row] &= inside;
      count += may_fit[row] ? 1 : 0;
    }
    std::uint32_t* queue = work.array<std::uint32_t>(job.room.queue) + team_add(events, count);
    for (int row = 0; row < kRows; ++row) {
      const std::uint32_t event =
          (processes[row] << kRowBits | (kRows * group_index + row)) << kColumnBits | column_index;
#ifdef __CUDA_ARCH__
      if (may_fit[row]) *queue++ = event;
#else
      *queue = event;  // a branch here would be mispredicted
      queue += may_fit[row] ? 1 : 0;
#endif
    }
  }

  ISOBIT_INLINE static void finish(const TileWork& work, const Stage& stage, int slot, std::uint32_t event,
                                   int rank, Worker& worker) {
    const TileJob& job = work.job;
    const Column column = work.array<Column>(job.room.columns)[event & ((1U << kColumnBits) - 1)];
    const std::uint32_t row = event >> kColumnBits & ((1U << kRowBits) - 1);
    const Group& group = work.array<Group>(job.room.groups)[row / kRows];
    const Cell cell = cell_at(column.line, group.rows[row % kRows]);
    work.finish(PlainSites{work.sites() + job.tiling.offset(cell)},
                static_cast<int>(event >> (kColumnBits + kRowBits)),
                stage.dice(column.number, kRows * group.number + row % kRows), slot,
                job.tiling.in_core<2>(work.tile, cell), rank, worker);
  }
};

}  // namespace isobit::surface
