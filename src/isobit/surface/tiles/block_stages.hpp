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

/// The columns of a tile, or its groups of rows, lie in a team's memory as three arrays. Stages use the two
/// sets of lines in turn.
struct BlockBands {
  BlockLine* lines;
  int* numbers;
  Span* spans;

  static constexpr int bytes(int bands, int lines_each) {
    return bands * static_cast<int>(2 * lines_each * sizeof(BlockLine) + sizeof(int) + sizeof(Span));
  }
  ISOBIT_INLINE BlockBands(std::byte* memory, int bands, int lines_each, int slot)
      : lines(reinterpret_cast<BlockLine*>(memory) + (slot & 1) * bands * lines_each),
        numbers(reinterpret_cast<int*>(memory + 2 * bands * lines_each * sizeof(BlockLine))),
        spans(reinterpret_cast<Span*>(numbers + bands)) {}
};

/// The block modes on a tile. The trials of a stage cannot meet, so they need no order. Those that may fit
/// are gathered before they are finished, since they are the few and the slow.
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
          for (int item = first + rank; item < last; item += team.size())
            try_group(work, grid, slot, item, &turns[turn].queued, worker);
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

  ISOBIT_INLINE static std::uint32_t biased(int x, int y) {
    return packed(x + BlockLine::kBias, y + BlockLine::kBias);
  }
  ISOBIT_INLINE static BlockBands columns_of(const TileWork& work, int slot = 0) {
    return {work.memory + work.job.room.columns, work.job.room.most_columns, 1, slot};
  }
  ISOBIT_INLINE static BlockBands groups_of(const TileWork& work, int slot = 0) {
    return {work.memory + work.job.room.groups, work.job.room.most_groups, kRows, slot};
  }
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
      const auto fill = [&](const BlockBands& bands, const Spans& spans) {
        for (int index = rank; index < spans.count(); index += team.size()) {
          bands.spans[index] = spans[index];
          bands.numbers[index] = bands.spans[index].number;
        }
      };
      fill(columns_of(work), columns);
      fill(groups_of(work), groups);
    });
    const Span* x = columns_of(work).spans;
    const Span* y = groups_of(work).spans;
    return {columns.count(), groups.count(), 1.0F / static_cast<float>(columns.count()),
            biased(larger(0, x[0].origin), larger(0, y[0].origin)),
            biased(x[columns.count() - 1].end - 1, y[groups.count() - 1].end - 1)};
  }

  ISOBIT_INLINE static void lay_out(const TileWork& work, const Grid& grid, int slot, int rank, int size) {
    const Tiling& tiling = work.job.tiling;
    const Stage stage(work.job.dynamics, work.window.first_slot + slot);
    ISOBIT_KEEP_LOOP
    for (int index = rank; index < kRows * grid.groups + grid.columns; index += size) {
      const int column = index - kRows * grid.groups;
      const Span span = column < 0 ? groups_of(work).spans[index / kRows] : columns_of(work).spans[column];
      const int shift =
          stage.shift(column < 0 ? 0 : 1, column < 0 ? kRows * span.number + index % kRows : span.number);
      if (column < 0) {
        const int y = span.origin + index % kRows * work.job.dynamics.block[1];
        // The last group of a lattice may lack some rows.
        groups_of(work, slot).lines[index] = {biased(shift, y < span.end ? y : 2 * BlockLine::kLongestTile),
                                              tiling.offset({shift, y, 0})};
      } else {
        columns_of(work, slot).lines[column] = {packed(span.origin, shift),
                                                span.origin * tiling.strides[0] + shift * tiling.strides[1]};
      }
    }
  }

  ISOBIT_INLINE static void try_group(const TileWork& work, const Grid& grid, int slot, int item, int* queued,
                                      Worker& worker) {
    // Exact for numbers this small, and far quicker than a division.
    const auto group_index = static_cast<int>((static_cast<float>(item) + 0.5F) * grid.per_column);
    const int column_index = item - group_index * grid.columns;
    const BlockBands columns = columns_of(work, slot);
    const BlockBands groups = groups_of(work, slot);
    const BlockLine across = columns.lines[column_index];
    const PhiloxWords drawn = Stage(work.job.dynamics, work.window.slot(slot))
                                  .process_words(columns.numbers[column_index], groups.numbers[group_index]);
    const std::uint32_t words[kRows] = {drawn.a, drawn.b, drawn.c, drawn.d};
    std::uint32_t processes[kRows];
    bool may_fit[kRows];
    int count = 0;
    for (int row = 0; row < kRows; ++row) {
      const BlockLine line = groups.lines[kRows * group_index + row];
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
      const std::uint32_t event =
          first_row + (((processes[row] << BlockLine::kRowBits) + row) << BlockLine::kColumnBits);
#ifdef __CUDA_ARCH__
      if (may_fit[row]) *queue++ = event;
#else
      *queue = event;  // a branch here would be mispredicted
      queue += may_fit[row] ? 1 : 0;
#endif
    }
  }

  ISOBIT_INLINE static void finish(const TileWork& work, int slot, std::uint32_t event, Worker& worker) {
    const BlockBands columns = columns_of(work, slot);
    const BlockBands groups = groups_of(work, slot);
    const std::uint32_t column = event & ((1U << BlockLine::kColumnBits) - 1);
    const std::uint32_t row = event >> BlockLine::kColumnBits & ((1U << BlockLine::kRowBits) - 1);
    const BlockLine across = columns.lines[column];
    const BlockLine line = groups.lines[row];
    const Dice dice = Stage(work.job.dynamics, work.window.slot(slot))
                          .dice(columns.numbers[column], kRows * groups.numbers[row / kRows] + row % kRows);
    work.finish<kShape>(PlainSites{work.sites() + line.offset + across.offset},
                        static_cast<int>(event >> (BlockLine::kColumnBits + BlockLine::kRowBits)), dice, slot,
                        in_core(work, line.xy + across.xy), worker);
  }
};

}  // namespace isobit::surface
