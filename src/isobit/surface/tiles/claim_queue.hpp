#pragma once

#include <cstdint>

#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/trials.hpp"

// The trials of a team that claims cells, packed tightly, since a GPU has little memory and few registers.
namespace isobit::surface {

/// A ticket names a trial: from the top, its slot in the window, its patch in the tile, and its index.
namespace ticket {
inline constexpr int kPatchShift = 5;
inline constexpr int kSlotShift = 15;

ISOBIT_INLINE std::uint32_t slot(std::uint32_t ticket) { return ticket >> kSlotShift; }
ISOBIT_INLINE std::uint32_t patch(std::uint32_t ticket) {
  return (ticket & ((1U << kSlotShift) - 1)) >> kPatchShift;
}
ISOBIT_INLINE std::uint32_t index(std::uint32_t ticket) { return ticket & ((1U << kPatchShift) - 1); }
}  // namespace ticket

struct alignas(16) QueuedTrial {
  static constexpr int kOffsetBits = 18;

  /// In the window. An event has Look::seen in place of the low byte.
  std::uint32_t tick = 0;
  /// From the top: whether it is in the core, its process, and where its cell lies in the team's memory.
  std::uint32_t what = 0;
  std::uint32_t luck_low = 0;
  std::uint32_t luck_high = 0;

  ISOBIT_INLINE int offset() const { return static_cast<int>(what & ((1U << kOffsetBits) - 1)); }
  ISOBIT_INLINE int process() const { return static_cast<int>(what >> kOffsetBits) & (kMostProcesses - 1); }
  ISOBIT_INLINE bool in_core() const { return what >> 31 != 0; }
  ISOBIT_INLINE Dice dice() const { return Dice{luck_high} << 32 | luck_low; }
};

/// A Patch, with x and y packed.
struct alignas(16) PackedPatch {
  /// Packed coordinates are raised by this, so that none is negative, and must stay below 2^15.
  static constexpr int kBias = 1 << kPatchBits;
  static constexpr int kLongestTile = (1 << 15) - 2 * kBias;

  std::uint32_t number;
  std::uint32_t origin_xy;
  std::uint32_t last_xy;
  int origin_offset;

  ISOBIT_INLINE static std::uint32_t biased(int x, int y) { return packed(x + kBias, y + kBias); }
};

/// The start of the memory of a team that claims. Its size is fixed so that addresses in it are constants.
template <class Claims>
struct ClaimQueue {
  static constexpr int kAxes = Claims::kAxes;
  static constexpr int kMostTeam = Claims::kMostTeam;
  static constexpr int kMostPatches = kMostTeam / kTrialsPerPatch;

  Board board;
  /// Events to be finished at the front, and trials that wait for their turn at the back.
  QueuedTrial trials[kMostTeam];
  PackedPatch patches[kMostPatches];
  /// A note has the ticket of a waiting trial without its slot, under what the Claims make of its place.
  std::uint32_t notes[kMostTeam];
  std::uint32_t tickets[kMostTeam];
  Patch::Range depths[kAxes == 2 ? 2 : kMostPatches];
  int patch_count;

  ISOBIT_INLINE void set_patch(const TileJob& job, int index, const Patch& patch) {
    const auto& [x, y, z] = patch.along;
    patches[index] = {patch.number, PackedPatch::biased(x.origin, y.origin),
                      PackedPatch::biased(x.end - 1, y.end - 1),
                      job.room.sites + job.tiling.offset({x.origin, y.origin, z.origin})};
    if constexpr (kAxes == 3) depths[index] = z;
  }

  /// Makes the trial of a ticket and its note. Returns false if it lies outside the tile or the window.
  template <int kShape>
  ISOBIT_INLINE bool draw(const TileWork& work, std::uint32_t name, QueuedTrial& queued,
                          std::uint32_t& note) const {
    const Tiling& tiling = work.job.tiling;
    const PackedPatch patch = patches[ticket::patch(name)];
    const Trial trial = make_trial(work.job.dynamics.random, patch.number,
                                   work.window.slot(ticket::slot(name)), ticket::index(name));
    const std::uint32_t tick = ticket::slot(name) << kTimeBits | trial.time();
    const Cell step = trial.cell(Claims::patch_bits(work.job.dynamics));
    const std::uint32_t xy = patch.origin_xy + packed(step[0], step[1]);
    const std::uint32_t core_xy = PackedPatch::biased(tiling.halo[0], tiling.halo[1]);
    bool is_live = work.window.holds(tick);
    is_live &= is_between(xy, PackedPatch::biased(0, 0), patch.last_xy);
    bool in_core = is_between(xy, core_xy, core_xy + packed(work.tile.core[0] - 1, work.tile.core[1] - 1));
    int offset = patch.origin_offset + step[0] * tiling.strides[0] + step[1] * tiling.strides[1];
    std::uint32_t process = work.rules<kShape>().pick_process(trial.process_word);
    if constexpr (kAxes == 3) {
      const Patch::Range depth = depths[ticket::patch(name)];
      const int z = depth.origin + step[2];
      is_live &= is_within(z, 0, depth.end);
      in_core &= is_within(z, tiling.halo[2], work.tile.core[2]);
      offset += step[2] * tiling.strides[2];
      if (tiling.variants > 1) {
        process += tiling.variant_at({static_cast<int>(xy & 0xFFFF) - PackedPatch::kBias,
                                      static_cast<int>(xy >> 16) - PackedPatch::kBias, z});
      }
    }
    const std::uint32_t what = (in_core ? 1U << 31 : 0) + (process << QueuedTrial::kOffsetBits) + offset;
    queued = {tick, what, trial.luck_low, trial.luck_high};
    note = (name & ((1U << ticket::kSlotShift) - 1)) | Claims::note(work, process, xy) << ticket::kSlotShift;
    return is_live;
  }
};

}  // namespace isobit::surface
