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
  /// A block is named by its row over its column, in 16 bits.
  static constexpr int kColumnBits = 7;
  static constexpr int kRowBits = 9;
  /// A member of a team takes this many rows of a column at once.
  static constexpr int kRowsAtOnce = 4;

  std::uint32_t xy;
  int offset;
};

/// The columns of a tile, or its rows, as arrays in a team's memory. Stages use two sets of lines in turn.
struct BlockBands {
  BlockLine* lines;
  int* numbers;
  int* origins;

  static constexpr int bytes(int bands) {
    return bands * static_cast<int>(2 * sizeof(BlockLine) + 2 * sizeof(int));
  }
  ISOBIT_INLINE BlockBands(std::byte* memory, int bands, int slot)
      : lines(reinterpret_cast<BlockLine*>(memory) + (slot & 1) * bands),
        numbers(reinterpret_cast<int*>(memory + 2 * bands * sizeof(BlockLine))),
        origins(numbers + bands) {}
};

/// The block modes on a tile. The trials of a stage cannot meet, so they need no order. A first pass gathers
/// the blocks whose cell is in a state from which anything can start, and only those draw their trials.
template <int kShape>
class BlockStages {
 public:
  using Member = Worker;
  static constexpr int kOwnBytes = sizeof(Board);
  static constexpr int kMostTeam = 640;

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    const Grid grid = prepare(team, work);
    const int items = grid.columns * grid.rows / kRows;
    Board::Turn* turns = work.board().turns;
    team.each([&](int rank, Worker& /*worker*/) { lay_out(work, grid, 0, rank, team.size()); });
    for (int slot = 0; slot < work.window.slots(); ++slot) {
      team.each([&](int rank, Worker& worker) {
        if (rank == 0) turns[~slot & 1].queued = 0;
        ISOBIT_KEEP_LOOP
        for (int item = rank; item < items; item += team.size())
          gather(work, grid, slot, item, &turns[slot & 1].queued, worker);
      });
      team.each([&](int rank, Worker& worker) {
        const int count = turns[slot & 1].queued;
        ISOBIT_KEEP_LOOP
        for (int index = rank; index < count; index += team.size()) {
          try_block(work, slot, work.array<std::uint16_t>(work.job.room.blocks)[index], worker);
        }
        // The last members have the fewest trials.
        lay_out(work, grid, slot + 1, team.size() - 1 - rank, team.size());
      });
    }
    return work.sites();
  }

 private:
  static constexpr int kRows = BlockLine::kRowsAtOnce;

  struct Grid {
    int columns;
    /// A multiple of kRows. Those that are to spare lie outside the tile.
    int rows;
    float per_column;
    /// The part of the tile that is lattice.
    std::uint32_t first_xy;
    std::uint32_t last_xy;
  };

  ISOBIT_INLINE static std::uint32_t biased(int x, int y) {
    return packed(x + BlockLine::kBias, y + BlockLine::kBias);
  }
  ISOBIT_INLINE static BlockBands columns_of(const TileWork& work, int slot) {
    return {work.memory + work.job.room.columns, work.job.room.most_columns, slot};
  }
  ISOBIT_INLINE static BlockBands rows_of(const TileWork& work, int slot) {
    return {work.memory + work.job.room.rows, work.job.room.most_rows, slot};
  }
  ISOBIT_INLINE static bool in_core(const TileWork& work, std::uint32_t xy) {
    const std::uint32_t first = biased(work.job.tiling.halo[0], work.job.tiling.halo[1]);
    return is_between(xy, first, first + packed(work.tile.core[0] - 1, work.tile.core[1] - 1));
  }

  template <class Team>
  ISOBIT_INLINE static Grid prepare(Team& team, const TileWork& work) {
    const Spans columns(work.job.tiling, work.tile, 0, work.job.dynamics.block[0]);
    const Spans rows(work.job.tiling, work.tile, 1, work.job.dynamics.block[1]);
    const Grid grid{columns.count(), pieces(rows.count(), kRows) * kRows,
                    1.0F / static_cast<float>(columns.count()),
                    biased(larger(0, columns[0].origin), larger(0, rows[0].origin)),
                    biased(columns[columns.count() - 1].end - 1, rows[rows.count() - 1].end - 1)};
    team.each([&](int rank, Worker& /*worker*/) {
      const auto fill = [&](const BlockBands& bands, const Spans& spans, int count) {
        for (int index = rank; index < count; index += team.size()) {
          const Span span = spans[index];
          bands.numbers[index] = span.number;
          bands.origins[index] = span.origin;
        }
      };
      fill(columns_of(work, 0), columns, grid.columns);
      fill(rows_of(work, 0), rows, grid.rows);
    });
    return grid;
  }

  ISOBIT_INLINE static void lay_out(const TileWork& work, const Grid& grid, int slot, int rank, int size) {
    const Tiling& tiling = work.job.tiling;
    const Stage stage(work.job.dynamics, work.window.first_slot + slot);
    ISOBIT_KEEP_LOOP
    for (int band = rank; band < grid.rows + grid.columns; band += size) {
      const bool is_row = band < grid.rows;
      const int index = is_row ? band : band - grid.rows;
      const BlockBands bands = is_row ? rows_of(work, slot) : columns_of(work, slot);
      const int shift = stage.shift(is_row ? 0 : 1, bands.numbers[index]);
      const int x = is_row ? shift : bands.origins[index];
      const int y = is_row ? bands.origins[index] : shift;
      const int offset = x * tiling.strides[0] + y * tiling.strides[1];
      bands.lines[index] =
          is_row ? BlockLine{biased(x, y), tiling.origin + offset} : BlockLine{packed(x, y), offset};
    }
  }

  ISOBIT_INLINE static void gather(const TileWork& work, const Grid& grid, int slot, int item, int* queued,
                                   Worker& worker) {
    // Exact for numbers this small, and far quicker than a division.
    const auto group = static_cast<int>((static_cast<float>(item) + 0.5F) * grid.per_column);
    const int column = item - group * grid.columns;
    const BlockLine across = columns_of(work, slot).lines[column];
    std::uint32_t wanted[kRows];
    std::uint32_t count = 0;
    for (int row = 0; row < kRows; ++row) {
      const BlockLine line = rows_of(work, slot).lines[kRows * group + row];
      const bool inside = is_between(line.xy + across.xy, grid.first_xy, grid.last_xy);
      worker.trials += in_core(work, line.xy + across.xy) ? 1 : 0;
      wanted[row] = inside ? work.rules.may_start(work.sites()[line.offset + across.offset]) : 0;
      count += wanted[row];
    }
    std::uint16_t* queue =
        work.array<std::uint16_t>(work.job.room.blocks) + team_add(queued, static_cast<int>(count));
    for (int row = 0; row < kRows; ++row) {
#ifdef __CUDA_ARCH__
      // On the host a branch would be mispredicted, and a store too many does no harm.
      if (wanted[row] != 0)
#endif
        *queue = static_cast<std::uint16_t>((kRows * group + row) << BlockLine::kColumnBits | column);
      queue += wanted[row];
    }
  }

  ISOBIT_INLINE static void try_block(const TileWork& work, int slot, unsigned block, Worker& worker) {
    const BlockBands columns = columns_of(work, slot);
    const BlockBands rows = rows_of(work, slot);
    const unsigned column = block & ((1U << BlockLine::kColumnBits) - 1);
    const unsigned row = block >> BlockLine::kColumnBits;
    const BlockLine across = columns.lines[column];
    const BlockLine line = rows.lines[row];
    const PhiloxWords words =
        Stage(work.job.dynamics, work.window.slot(slot)).trial(columns.numbers[column], rows.numbers[row]);
    const PlainSites around{work.sites() + line.offset + across.offset};
    const int process = work.rules.pick_process(words.a);
    if (!work.rules.may_fit(around, process)) return;
    work.finish<kShape>(around, process, dice_of(words), slot, in_core(work, line.xy + across.xy), worker);
  }
};

}  // namespace isobit::surface
