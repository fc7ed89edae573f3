#include "isobit/surface/engines/room.hpp"

#include <algorithm>
#include <bit>

#include "isobit/surface/tiles/block_stages.hpp"
#include "isobit/surface/tiles/claims.hpp"

namespace isobit::surface {
namespace {

int take(Room& room, std::size_t bytes) {
  const int start = room.bytes;
  room.bytes += pieces(static_cast<int>(bytes), 16) * 16;
  return start;
}

template <class Claims>
bool add_queue(const Tiling& tiling, int patches, const Crew& crew, Room& room) {
  using Queue = ClaimQueue<Claims>;
  room.bytes = sizeof(Queue);
  room.patches = patches;
  room.longest_spell = crew.team / (patches * crew.slots_per_round);
  return crew.team <= Queue::kMostTeam && room.longest_spell > 0 && patches <= Queue::kMostPatches &&
         tiling.bytes <= 1 << QueuedTrial::kOffsetBits &&
         std::max(tiling.extent(0), tiling.extent(1)) <= PackedPatch::kLongestTile;
}

bool add_box_claims(const Tiling& tiling, int patches, const Crew& crew, Room& room) {
  room.claim_kind = ClaimKind::kBoxes;
  room.claim_stride = pieces(tiling.extent(0), BoxClaims::kSide) + 2;
  room.claim_count = room.claim_stride * (pieces(tiling.extent(1), BoxClaims::kSide) + 2);
  return room.claim_count <= BoxClaims::kMostClaims && add_queue<BoxClaims>(tiling, patches, crew, room);
}

bool add_site_claims(const Tiling& tiling, int patches, const Crew& crew, Room& room) {
  room.claim_kind = ClaimKind::kSites;
  room.claim_shift = std::countr_zero(static_cast<unsigned>(crew.claim_size));
  room.claim_count = pieces(tiling.bytes, 1 << room.claim_shift);
  return add_queue<SiteClaims>(tiling, patches, crew, room);
}

bool add_blocks(const Dynamics& dynamics, const Tiling& tiling, Room& room) {
  // Blocks tile a periodic axis, so only the two at a tile's ends can be cut.
  const auto most_blocks = [&](int axis) {
    return pieces(tiling.extent(axis) - 1, dynamics.block[axis]) + 1;
  };
  const int columns = most_blocks(0);
  const int rows = BlockBands::padded(most_blocks(1));
  if (columns > 1 << BlockBands::kColumnBits || BlockBands::padded(columns) + rows > BlockBands::kMostBands)
    return false;
  room.blocks = take(room, (columns * rows + 1) * sizeof(std::uint16_t));
  return true;
}

}  // namespace

Architect::Architect(const System& system, bool for_teams) : system_(system) {
  if (!for_teams) return;
  const Program& program = system.program;
  rule_bytes_ = RuleTables(program, system.model.species_count(), {}).index.bytes;
  if (system.dynamics.mode != Mode::kAsynchronous) return;
  boxes_suit_ = BoxClaims::suit(program, system.dynamics);
  for (const Process& process : program.processes) {
    const std::size_t further =
        pieces(std::max<std::size_t>(process.footprint().size(), 8) - 8, std::size_t{4});
    claim_table_bytes_ += static_cast<int>(sizeof(SiteClaims::Head) + further * sizeof(SiteClaims::Four));
  }
}

bool Architect::can_hold_rules(const Tiling& tiling) const {
  constexpr double kMostBytes = 80 << 10;
  return system_.dynamics.mode != Mode::kSynchronous &&
         1.0 * tiling.variants * (rule_bytes_ + claim_table_bytes_) <= kMostBytes;
}

std::optional<Room> Architect::room(const Tiling& tiling, int patches, const Crew& crew) const {
  const Mode mode = system_.dynamics.mode;
  const auto counters = static_cast<int>(system_.program.counters.size());
  Room room{.slots_per_round = crew.slots_per_round};
  take(room, system_.dynamics.has_blocks() ? sizeof(BlockBands) : sizeof(Board));
  int table_bytes = tiling.variants * (rule_bytes_ + claim_table_bytes_);
  if (mode == Mode::kAsynchronous && crew.team > 1) {
    const bool boxes = crew.claim_size == kBoxClaimSize && has_boxes(tiling) && crew.holds_rules;
    if (!(boxes ? add_box_claims : add_site_claims)(tiling, patches, crew, room)) return {};
    if (boxes) table_bytes = rule_bytes_ + kBoxClaimSize * static_cast<int>(system_.program.processes.size());
  }
  // First after the part of fixed size, where a kernel looks for them.
  if (crew.holds_rules) room.tables = take(room, table_bytes);
  room.claims = take(room, room.claim_count * sizeof(std::uint32_t));
  constexpr int kFewCounters = 8;
  if (crew.team == 1 || counters <= kFewCounters) room.slot_stride = counters;
  if (mode != Mode::kAsynchronous || crew.team > 1) {
    constexpr int kWord = sizeof(std::uint32_t);
    const int words = TileWork::count_words(room.slot_stride != 0, kMostWindowSlots, counters);
    room.counts = take(room, std::size_t{kWord} * (counters + words)) + kWord * counters;
  }
  if (system_.dynamics.has_blocks() && !add_blocks(system_.dynamics, tiling, room)) return {};
  room.sites = take(room, tiling.bytes);
  if (mode == Mode::kSynchronous) room.second_sites = take(room, tiling.bytes);
  if (room.claim_kind != ClaimKind::kNone && room.bytes > 1 << QueuedTrial::kOffsetBits) return {};
  return room;
}

RuleTables tables_for(const System& system, const Tiling& tiling, Room& room) {
  RuleTables tables(system.program, system.model.species_count(), tiling);
  if (room.claim_kind == ClaimKind::kBoxes)
    room.claim_table = tables.append(BoxClaims::table(system.program));
  if (room.claim_kind == ClaimKind::kSites) {
    const SiteClaims::Table table(system.program, tiling, room.claim_shift);
    room.claim_table = tables.append(table.heads);
    tables.append(table.further);
    room.claims_many = table.claims_many;
  }
  return tables;
}

int most_patches(const Tiling& tiling, const Dynamics& dynamics) {
  int patches = 1;
  for (int axis = 0; axis < 3; ++axis) patches *= most_spans(tiling, axis, 1 << dynamics.patch_bits[axis]);
  return patches;
}

}  // namespace isobit::surface
