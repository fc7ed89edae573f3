#pragma once

#include <cstdint>

#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/stages.hpp"

namespace isobit::surface {

/// The start of the memory of a team in a block mode. A band is a column or a row of blocks in the tile.
struct BlockBands {
  static constexpr int kMostBands = 512;
  /// A block is named by the band of its row over that of its column, in 16 bits. The columns come first.
  static constexpr int kColumnBits = 7;
  /// A member of a team takes this many rows of a column at once.
  static constexpr int kRowsAtOnce = 8;

  /// A band in one stage. A column's and a row's together make a trial: its offset is their sum, and their
  /// marks have a bit in common if it lies outside the tile (in the low half) or the core (in the high).
  struct alignas(8) Line {
    std::uint32_t marks;
    int offset;
  };

  Board board;
  /// Stages use the two sets in turn.
  alignas(16) Line lines[2][kMostBands];
  int numbers[kMostBands];
  std::int16_t origins[kMostBands];

  /// The bands that so many columns or rows take. Those that are to spare lie outside the tile.
  ISOBIT_HD static constexpr int padded(int bands) { return pieces(bands, kRowsAtOnce) * kRowsAtOnce; }
};

/// The block modes on a tile. The trials of a stage cannot meet, so they need no order. A first pass gathers
/// the blocks whose cell is in a state from which anything can start, and only those draw their trials.
template <int kShape>
class BlockStages {
 public:
  using Member = Worker;
  static constexpr int kOwnBytes = sizeof(BlockBands);
  static constexpr int kAxes = 2;

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    const Grid grid = prepare(team, work);
    const int items = grid.columns * (grid.bands - grid.first_row) / kRows;
    Board::Turn* turns = work.board().turns;
    const int slots = work.window.slots();
    ISOBIT_SHORT_LOOP
    for (int slot = -1; slot < slots; ++slot) {
      team.each([&](int rank, Worker& worker) {
        if (rank == 0) turns[~slot & 1].queued = 0;
        if (slot < 0) return;
        ISOBIT_SHORT_LOOP
        for (int item = rank; item < items; item += team.size())
          gather(work, grid, slot, item, &turns[slot & 1].queued, worker);
      });
      team.each([&](int rank, Worker& /*worker*/) {
        const std::uint16_t* blocks = work.array<std::uint16_t>(work.job.room.blocks);
        for_each_drawn(
            rank, team.size(), turns[slot & 1].queued,
            [&](int index) { return counter_of(work, slot, blocks[index]); },
            [&](int index, const PhiloxWords& words) { try_block(work, slot, blocks[index], words); });
        // The last members have the fewest trials.
        ISOBIT_SHORT_LOOP
        for (int band = team.size() - 1 - rank; band < grid.bands; band += team.size())
          lay_out(work, grid, slot + 1, band);
      });
    }
    return work.sites();
  }

 private:
  using Line = BlockBands::Line;
  static constexpr int kRows = BlockBands::kRowsAtOnce;
  static constexpr int kColumnBits = BlockBands::kColumnBits;

  struct Grid {
    int columns;
    int first_row;
    int bands;
    float per_column;
  };

  ISOBIT_INLINE static BlockBands& bands(const TileWork& work) { return *work.array<BlockBands>(0); }

  template <class Team>
  ISOBIT_INLINE static Grid prepare(Team& team, const TileWork& work) {
    const Spans columns(work.job.tiling, work.tile, 0, work.job.dynamics.block[0]);
    const Spans rows(work.job.tiling, work.tile, 1, work.job.dynamics.block[1]);
    const int first_row = BlockBands::padded(columns.count());
    const Grid grid{columns.count(), first_row, first_row + BlockBands::padded(rows.count()),
                    1.0F / static_cast<float>(columns.count())};
    team.each([&](int rank, Worker& /*worker*/) {
      ISOBIT_SHORT_LOOP
      for (int band = rank; band < grid.bands; band += team.size()) {
        const Span span = band < first_row ? columns[band] : rows[band - first_row];
        bands(work).numbers[band] = span.number;
        bands(work).origins[band] = static_cast<std::int16_t>(span.origin);
      }
    });
    return grid;
  }

  // The places in a block that lie outside of the cells from `first` to before `end`, counted from its
  // origin.
  ISOBIT_INLINE static std::uint32_t outside(int first, int end, int length) {
    const auto below = [&](int place) { return (1U << smaller(larger(place, 0), length)) - 1; };
    return below(first) | (below(length) ^ below(end));
  }

  // Each half of the marks has a bit for each place in a block along x, and then for each along y. A band
  // sets those along its own axis that are ruled out, and along the other the one that it chooses.
  ISOBIT_INLINE static void lay_out(const TileWork& work, const Grid& grid, int slot, int band) {
    const Tiling& tiling = work.job.tiling;
    const Tile& tile = work.tile;
    const Cell& block = work.job.dynamics.block;
    const bool is_row = band >= grid.first_row;
    const auto own = [&](const auto& by_axis) { return is_row ? by_axis[1] : by_axis[0]; };
    const int origin = bands(work).origins[band];
    const int shift = Stage(work.job.dynamics, work.window.first_slot + slot)
                          .shift(is_row ? 0 : 1, bands(work).numbers[band]);
    const int end =
        own(tiling.periodic) ? own(tile.size) : smaller(own(tile.size), own(tiling.size) - own(tile.corner));
    const int core = own(tiling.halo) - origin;
    const std::uint32_t ruled_out =
        outside(-origin, end - origin, own(block)) | outside(core, core + own(tile.core), own(block)) << 16;
    bands(work).lines[slot & 1][band] = is_row ? Line{ruled_out << block[0] | 0x10001U << shift,
                                                      work.job.room.sites + tiling.offset({shift, origin, 0})}
                                               : Line{ruled_out | 0x10001U << (block[0] + shift),
                                                      tiling.offset({origin, shift, 0}) - tiling.origin};
  }

  ISOBIT_INLINE static void gather(const TileWork& work, const Grid& grid, int slot, int item, int* queued,
                                   Worker& worker) {
    struct alignas(16) Rows {
      Line lines[kRows];
    };
    // Exact for numbers this small, and far quicker than a division.
    const auto group = static_cast<int>((static_cast<float>(item) + 0.5F) * grid.per_column);
    const int column = item - group * grid.columns;
    const int first_row = grid.first_row + kRows * group;
    const Line* lines = bands(work).lines[slot & 1];
    const Line across = lines[column];
    const Rows rows = *reinterpret_cast<const Rows*>(lines + first_row);
    // Read in place of a site outside the tile. Nothing writes it in this phase.
    constexpr int kQuietByte = sizeof(Board);
    std::uint32_t inside = 0;
    std::uint32_t starts = 0;
    for (int row = 0; row < kRows; ++row) {
      const std::uint32_t outside = rows.lines[row].marks & across.marks;
      const State state =
          *work.array<State>((outside & 0xFFFF) == 0 ? rows.lines[row].offset + across.offset : kQuietByte);
      worker.trials = add_if_zero(worker.trials, 1, outside);
      inside = add_if_zero(inside, 1U << row, outside & 0xFFFF);
      starts = shifted_in(starts, work.rules<kShape>().may_start(state));
    }
    const std::uint32_t wanted = inside & starts >> (32 - kRows);
    int end = work.job.room.blocks + 2 * team_add(queued, count_bits(wanted));
    for (int row = 0; row < kRows; ++row) {
      const auto block =
          static_cast<std::uint16_t>((first_row << kColumnBits) + column + (row << kColumnBits));
      const std::uint32_t unwanted = ~wanted & 1U << row;
#ifdef __CUDA_ARCH__
      // On the host a branch would be mispredicted, and a store too many does no harm.
      if (unwanted == 0)
#endif
        *work.array<std::uint16_t>(end) = block;
      end = add_if_zero(end, 2, unwanted);
    }
  }

  ISOBIT_INLINE static PhiloxWords counter_of(const TileWork& work, int slot, unsigned block) {
    const int* numbers = bands(work).numbers;
    return Stage(work.job.dynamics, work.window.slot(slot))
        .trial_counter(numbers[block % (1U << kColumnBits)], numbers[block >> kColumnBits]);
  }

  ISOBIT_INLINE static void try_block(const TileWork& work, int slot, unsigned block,
                                      const PhiloxWords& words) {
    const Line* lines = bands(work).lines[slot & 1];
    const Line across = lines[block % (1U << kColumnBits)];
    const Line line = lines[block >> kColumnBits];
    const PlainSites around{work.array<State>(line.offset + across.offset)};
    const int process = work.rules<kShape>().pick_process(words.a);
    const Look look = work.rules<kShape>().look(around, process);
    if (!look.may_fit()) return;
    work.finish<kShape>(around, process, look.seen(), dice_of(words), slot, (line.marks & across.marks) == 0);
  }
};

}  // namespace isobit::surface
