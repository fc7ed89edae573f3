#pragma once

#include <optional>

#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/tiles/tile_job.hpp"

namespace isobit::surface {

/// The size of the rules if a team can keep them in its own memory and its tile is flat; otherwise 0.
int compact_table_bytes(const System& system);

/// The most patches that a tile holds.
int most_patches(const Tiling& tiling, const Dynamics& dynamics);

/// A claim cell has 2^bits cells along each axis.
Cell claim_bits_for(const System& system);

/// Lays out the memory of a team, with room for `table_bytes` of rules. A team of one sorts its asynchronous
/// trials, and others claim. None if the tile is too large for the packed numbers in the team's queues.
std::optional<Room> lay_out_room(const System& system, const Tiling& tiling, int team, int slots_per_round,
                                 const Cell& claim_bits, int table_bytes);

}  // namespace isobit::surface
