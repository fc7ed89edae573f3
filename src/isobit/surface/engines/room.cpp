#include "isobit/surface/engines/room.hpp"

#include <algorithm>

#include "isobit/surface/rules/rule_tables.hpp"
#include "isobit/surface/tiles/block_stages.hpp"
#include "isobit/surface/tiles/claim_queue.hpp"

namespace isobit::surface {
namespace {

int take(Room& room, std::size_t bytes) {
  const int start = room.bytes;
  room.bytes += pieces(static_cast<int>(bytes), 16) * 16;
  return start;
}

template <int kAxes>
bool add_claims(const System& system, const Tiling& tiling, int team, Room& room) {
  using Queue = ClaimQueue<kAxes>;
  const int patches = most_patches(tiling, system.dynamics);
  room.bytes = sizeof(Queue);
  room.claim_count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    room.claim_strides[axis] = room.claim_count;
    room.claim_count *= pieces(tiling.extent(axis) + 2 * tiling.pad[axis], 1 << room.claim_bits[axis]);
  }
  return team <= Queue::kMostTeam && patches * room.slots_per_round <= team &&
         patches <= Queue::kMostPatches && room.claim_count <= kMostClaims &&
         tiling.bytes <= 1 << QueuedTrial::kOffsetBits &&
         std::max(tiling.extent(0), tiling.extent(1)) <= PackedPatch::kLongestTile;
}

bool add_blocks(const System& system, const Tiling& tiling, Room& room) {
  room.most_columns = most_spans(tiling, 0, system.dynamics.block[0]);
  room.most_rows = pieces(most_spans(tiling, 1, system.dynamics.block[1]), BlockLine::kRowsAtOnce) *
                   BlockLine::kRowsAtOnce;
  room.blocks = take(room, (room.most_columns * room.most_rows + 1) * sizeof(std::uint16_t));
  room.columns = take(room, BlockBands::bytes(room.most_columns));
  room.rows = take(room, BlockBands::bytes(room.most_rows));
  return room.most_columns <= 1 << BlockLine::kColumnBits && room.most_rows <= 1 << BlockLine::kRowBits &&
         std::max(tiling.extent(0), tiling.extent(1)) <= BlockLine::kLongestTile;
}

}  // namespace

int compact_table_bytes(const System& system) {
  constexpr int kMostBytes = 16 << 10;
  if (system.model.lattice.axes == 3 || system.dynamics.mode == Mode::kSynchronous) return 0;
  const int bytes = RuleTables(system.program, system.model.species_count(), {}).index.bytes;
  return bytes <= kMostBytes ? bytes : 0;
}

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
  take(room, sizeof(Board));
  if (system.dynamics.mode == Mode::kAsynchronous && team > 1) {
    if (!(table_bytes > 0 ? add_claims<2> : add_claims<3>)(system, tiling, team, room)) return {};
  }
  // First after the part of fixed size, where a kernel looks for them.
  if (table_bytes > 0) room.tables = take(room, table_bytes);
  room.claims = take(room, room.claim_count * sizeof(std::uint32_t));
  constexpr int kCountsOnGpu = 2048;
  if (team > 1) room.most_slots = std::clamp(kCountsOnGpu / static_cast<int>(counters), 2, kMostWindowSlots);
  room.counts = take(room, room.most_slots * counters * sizeof(std::uint32_t));
  if (system.dynamics.has_blocks() && !add_blocks(system, tiling, room)) return {};
  room.sites = take(room, tiling.bytes);
  const bool sorts = system.dynamics.mode == Mode::kAsynchronous && team == 1;
  if (sorts || system.dynamics.mode == Mode::kSynchronous) room.second_sites = take(room, tiling.bytes);
  return room;
}

}  // namespace isobit::surface
