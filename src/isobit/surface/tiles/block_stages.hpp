#pragma once

#include <cstdint>

#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/stages.hpp"

namespace isobit::surface {

/// A column or a row of blocks in a tile. The sum of a column's and a row's is their trial.
struct alignas(8) BlockLine {
  /// Packed coordinates are raised by this, so that none is negative.
  static constexpr int kBias = 64;
  static constexpr int kLongestTile = 1 << 13;
  /// An event is, from the top: its process, its row, and its column.
  static constexpr int kColumnBits = 9;
  static constexpr int kRowBits = 10;

  std::uint32_t xy;
  int offset;
};

/// What a tile keeps for a column, or for a group of rows. Stages use the two sets of lines in turn.
template <int kLines>
struct alignas(16) BlockBand {
  BlockLine lines[2][kLines];
  Span span;
};
using BlockColumn = BlockBand<1>;
using BlockGroup = BlockBand<Stage::kRowsPerGroup>;

/// The block modes on a tile. The trials of a stage cannot meet, so they need no order. Those that may fit are
/// gathered before they are finished, since they are the few and the slow.
template <int kShape>
class BlockStages {
 public:
  using Member = Worker;
  static constexpr int kOwnBytes = sizeof(Board);
  static constexpr int kMostTeam = 640;

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    const Grid grid = prepare(team, work);
    const int items = grid.columns * grid.groups;
    const int at_once = pieces(items, pieces(items, work.job.room.groups_at_once));
    Board::Turn* turns = work.board().turns;
    team.each([&](int rank, Worker& /*worker*/) { lay_out(work, grid, 0, rank, team.size()); });
    for (int slot = 0, turn = 0; slot < work.window.slots(); ++slot) {
      for (int first = 0; first < items; first += at_once, turn ^= 1) {
        const int last = smaller(items, first + at_once);
        team.each([&](int rank, Worker& worker) {
          if (rank == 0) turns[turn ^ 1].queued = 0;
          ISOBIT_KEEP_LOOP
          for (int item = first + rank; item < last; item += team.size()) try_group(work, grid, slot, item, &turns[turn].queued, worker);
        });
        team.each([&](int rank, Worker& worker) {
          const int count = turns[turn].queued;
          ISOBIT_KEEP_LOOP
          for (int index = rank; index < count; index += team.size()) {
            finish(work, slot, work.array<std::uint32_t>(work.job.room.events)[index], worker);
          }
          // The last members have the fewest events.
          if (last == items) lay_out(work, grid, slot + 1, team.size() - 1 - rank, team.size());
        });
      }
    }
    return work.sites();
  }

 private:
  static constexpr int kRows = Stage::kRowsPerGroup;

  struct Grid {
    int columns;
    int groups;
    float per_column;
    /// The part of the tile that is lattice.
    std::uint32_t first_xy;
    std::uint32_t last_xy;
  };

  ISOBIT_INLINE static std::uint32_t biased(int x, int y) { return packed(x + BlockLine::kBias, y + BlockLine::kBias); }
  ISOBIT_INLINE static BlockColumn* columns_of(const TileWork& work) { return work.array<BlockColumn>(work.job.room.columns); }
  ISOBIT_INLINE static BlockGroup* groups_of(const TileWork& work) { return work.array<BlockGroup>(work.job.room.groups); }
  ISOBIT_INLINE static bool in_core(const TileWork& work, std::uint32_t xy) {
    const std::uint32_t first = biased(work.job.tiling.halo[0], work.job.tiling.halo[1]);
    return is_between(xy, first, first + packed(work.tile.core[0] - 1, work.tile.core[1] - 1));
  }

  template <class Team>
  ISOBIT_INLINE static Grid prepare(Team& team, const TileWork& work) {
    const Cell& block = work.job.dynamics.block;
    const Spans columns(work.job.tiling, work.tile, 0, block[0]);
    const Spans groups(work.job.tiling, work.tile, 1, kRows * block[1]);
    team.each([&](int rank, Worker& /*worker*/) {
      for (int index = rank; index < columns.count(); index += team.size()) columns_of(work)[index].span = columns[index];
      for (int index = rank; index < groups.count(); index += team.size()) groups_of(work)[index].span = groups[index];
    });
    return {columns.count(), groups.count(), 1.0F / static_cast<float>(columns.count()),
            biased(larger(0, columns_of(work)[0].span.origin), larger(0, groups_of(work)[0].span.origin)),
            biased(columns_of(work)[columns.count() - 1].span.end - 1, groups_of(work)[groups.count() - 1].span.end - 1)};
  }

  ISOBIT_INLINE static void lay_out(const TileWork& work, const Grid& grid, int slot, int rank, int size) {
    const Tiling& tiling = work.job.tiling;
    const Stage stage(work.job.dynamics, work.window.first_slot + slot);
    ISOBIT_KEEP_LOOP
    for (int index = rank; index < kRows * grid.groups + grid.columns; index += size) {
      if (index < kRows * grid.groups) {
        BlockGroup& group = groups_of(work)[index / kRows];
        const int x = stage.shift_x(kRows * group.span.number + index % kRows);
        const int y = group.span.origin + index % kRows * work.job.dynamics.block[1];
        // The last group of a lattice may lack some rows.
        const std::uint32_t xy = biased(x, y < group.span.end ? y : 2 * BlockLine::kLongestTile);
        group.lines[slot & 1][index % kRows] = {xy, tiling.offset({x, y, 0})};
      } else {
        BlockColumn& column = columns_of(work)[index - kRows * grid.groups];
        const int x = column.span.origin;
        const int y = stage.shift_y(column.span.number);
        column.lines[slot & 1][0] = {packed(x, y), x * tiling.strides[0] + y * tiling.strides[1]};
      }
    }
  }

  ISOBIT_INLINE static void try_group(const TileWork& work, const Grid& grid, int slot, int item, int* queued, Worker& worker) {
    // Exact for numbers this small, and far quicker than a division.
    const auto group_index = static_cast<int>((static_cast<float>(item) + 0.5F) * grid.per_column);
    const int column_index = item - group_index * grid.columns;
    const BlockColumn& column = columns_of(work)[column_index];
    const BlockGroup& group = groups_of(work)[group_index];
    const BlockLine across = column.lines[slot & 1][0];
    const PhiloxWords drawn = Stage(work.job.dynamics, work.window.slot(slot)).process_words(column.span.number, group.span.number);
    const std::uint32_t words[kRows] = {drawn.a, drawn.b, drawn.c, drawn.d};
    std::uint32_t processes[kRows];
    bool may_fit[kRows];
    int count = 0;
    for (int row = 0; row < kRows; ++row) {
      const BlockLine line = group.lines[slot & 1][row];
      const bool inside = is_between(line.xy + across.xy, grid.first_xy, grid.last_xy);
      worker.trials += in_core(work, line.xy + across.xy) ? 1 : 0;
      processes[row] = work.rules.pick_process(words[row]);
      const PlainSites around{work.sites() + (inside ? line.offset + across.offset : work.job.tiling.origin)};
      may_fit[row] = work.rules.may_fit(around, processes[row]);
      may_fit[row] &= inside;
      count += may_fit[row] ? 1 : 0;
    }
    std::uint32_t* queue = work.array<std::uint32_t>(work.job.room.events) + team_add(queued, count);
    const std::uint32_t first_row = kRows * group_index << BlockLine::kColumnBits | column_index;
    for (int row = 0; row < kRows; ++row) {
      const std::uint32_t event = first_row + (((processes[row] << BlockLine::kRowBits) + row) << BlockLine::kColumnBits);
#ifdef __CUDA_ARCH__
      if (may_fit[row]) *queue++ = event;
#else
      *queue = event;  // a branch here would be mispredicted
      queue += may_fit[row] ? 1 : 0;
#endif
    }
  }

  ISOBIT_INLINE static void finish(const TileWork& work, int slot, std::uint32_t event, Worker& worker) {
    const BlockColumn& column = columns_of(work)[event & ((1U << BlockLine::kColumnBits) - 1)];
    const std::uint32_t row = event >> BlockLine::kColumnBits & ((1U << BlockLine::kRowBits) - 1);
    const BlockGroup& group = groups_of(work)[row / kRows];
    const BlockLine across = column.lines[slot & 1][0];
    const BlockLine line = group.lines[slot & 1][row % kRows];
    const Dice dice = Stage(work.job.dynamics, work.window.slot(slot)).dice(column.span.number, kRows * group.span.number + row % kRows);
    work.finish<kShape>(PlainSites{work.sites() + line.offset + across.offset},
                        static_cast<int>(event >> (BlockLine::kColumnBits + BlockLine::kRowBits)), dice, slot,
                        in_core(work, line.xy + across.xy), worker);
  }
};

}  // namespace isobit::surface
