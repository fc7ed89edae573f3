#include "isobit/surface/engines/room.hpp"

#include <algorithm>
#include <bit>

#include "isobit/surface/tiles/block_stages.hpp"
#include "isobit/surface/tiles/claim_rounds.hpp"

namespace isobit::surface {
namespace {

int take(Room& room, std::size_t bytes) {
  const int start = room.bytes;
  room.bytes += pieces(static_cast<int>(bytes), 16) * 16;
  return start;
}

bool add_claims(const System& system, const Tiling& tiling, int team, Room& room) {
  const int patches = most_patches(tiling, system.dynamics);
  room.claim_count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    room.claim_strides[axis] = room.claim_count;
    room.claim_count *= pieces(tiling.extent(axis) + 2 * tiling.pad[axis], 1 << room.claim_bits[axis]);
  }
  room.queue = take(room, team * sizeof(QueuedTrial));
  room.queue_notes = take(room, team * sizeof(std::uint32_t));
  room.tickets = take(room, team * sizeof(std::uint32_t));
  room.patches = take(room, patches * sizeof(Patch));
  room.claims = take(room, room.claim_count * sizeof(std::uint32_t));
  return patches * room.slots_per_round <= team && patches <= ClaimRounds<3>::kMostPatches &&
         room.claim_count <= ClaimRounds<3>::kMostClaims && tiling.bytes <= 1 << QueuedTrial::kOffsetBits;
}

bool add_blocks(const System& system, const Tiling& tiling, int team, Room& room) {
  const int columns = most_spans(tiling, 0, system.dynamics.block[0]);
  const int groups = most_spans(tiling, 1, BlockStages::kRows * system.dynamics.block[1]);
  room.groups_at_once = team == 1 ? 256 : team * room.slots_per_round;
  room.queue = take(room, (BlockStages::kRows * room.groups_at_once + 1) * sizeof(std::uint32_t));
  room.columns = take(room, columns * sizeof(BlockStages::Column));
  room.groups = take(room, groups * sizeof(BlockStages::Group));
  return columns <= 1 << BlockStages::kColumnBits &&
         groups * BlockStages::kRows <= 1 << BlockStages::kRowBits;
}

}  // namespace

int most_patches(const Tiling& tiling, const Dynamics& dynamics) {
  int patches = 1;
  for (int axis = 0; axis < 3; ++axis) patches *= most_spans(tiling, axis, 1 << dynamics.patch_bits[axis]);
  return patches;
}

Cell claim_bits_for(const System& system) {
  const int axes = system.model.lattice.axes;
  Cell bits{};
  // Smaller cells would take as much memory as the sites do.
  for (int axis = 0; axis < axes; ++axis) bits[axis] = axes == 1 ? 3 : (axes == 2 || axis == 0 ? 2 : 1);
  for (const Process& process : system.program.processes) {
    const Box box = process.box();
    for (int axis = 0; axis < axes; ++axis) {
      while ((1 << bits[axis]) < box.width(axis) - 1) ++bits[axis];
    }
  }
  return bits;
}

std::optional<Room> lay_out_room(const System& system, const Tiling& tiling, int team, int slots_per_round,
                                 const Cell& claim_bits, int table_bytes) {
  const std::size_t counters = system.program.counters.size();
  Room room{.claim_bits = claim_bits, .slots_per_round = slots_per_round};
  room.count_copies =
      team == 1 ? 1 : static_cast<int>(std::bit_floor(std::clamp<std::size_t>(256 / counters, 1, 32)));
  take(room, sizeof(Board));
  room.counts = take(room, 2 * counters * room.count_copies * sizeof(std::uint32_t));
  if (table_bytes > 0) room.tables = take(room, table_bytes);
  if (system.dynamics.mode == Mode::kAsynchronous && team > 1 && !add_claims(system, tiling, team, room))
    return {};
  if (system.dynamics.has_blocks() && !add_blocks(system, tiling, team, room)) return {};
  room.sites = take(room, tiling.bytes);
  if (system.dynamics.mode == Mode::kSynchronous) room.next_sites = take(room, tiling.bytes);
  return room;
}

}  // namespace isobit::surface
