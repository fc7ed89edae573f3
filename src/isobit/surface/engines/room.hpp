#pragma once

#include <optional>

#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/rules/rule_tables.hpp"
#include "isobit/surface/tiles/tile_job.hpp"

namespace isobit::surface {

inline constexpr int kBoxClaimSize = 16;

/// How a tile is worked on; see Schedule. A team of one sorts its asynchronous trials, and others claim.
struct Crew {
  int team = 1;
  int slots_per_round = 1;
  int claim_size = kBoxClaimSize;
  /// Whether the team keeps the rules in its own memory, which lets a GPU use the code for their shape.
  bool holds_rules = false;
};

/// Lays out the memory of teams for a system.
class Architect {
 public:
  /// Only teams of one can be housed unless `for_teams`.
  Architect(const System& system, bool for_teams);

  /// Whether a team that asks for boxes gets them.
  bool has_boxes(const Tiling& tiling) const { return boxes_suit_ && tiling.variants == 1; }
  /// Whether the rules are few enough for a team to hold.
  bool can_hold_rules(const Tiling& tiling) const;
  /// None if the tile is too large for the packed numbers in the team's queues. `patches` is its
  /// most_patches.
  std::optional<Room> room(const Tiling& tiling, int patches, const Crew& crew) const;

 private:
  const System& system_;
  /// At most, for each variant.
  int rule_bytes_ = 0;
  int claim_table_bytes_ = 0;
  bool boxes_suit_ = false;
};

/// The rules for a tile, with the table that its claims need. It notes in `room` where that lies.
RuleTables tables_for(const System& system, const Tiling& tiling, Room& room);

/// The most patches that a tile holds.
int most_patches(const Tiling& tiling, const Dynamics& dynamics);

}  // namespace isobit::surface
