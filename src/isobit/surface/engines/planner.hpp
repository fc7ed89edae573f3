#pragma once

#include <optional>

#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/rules/rule_tables.hpp"
#include "isobit/surface/tiles/tile_job.hpp"

// Chooses tiles for a machine, from a rough model of their cost.
namespace isobit::surface {

struct GpuShape {
  int multiprocessors = 0;
  /// Of one multiprocessor: its shared memory, and the threads for which it has registers. Kernels that claim
  /// boxes are lean.
  int shared_bytes = 0;
  int threads = 0;
  int lean_threads = 0;
};

struct TilePlan {
  TileJob job;
  RuleTables tables;
  int team = 1;
  int window_slots = 1;
  /// As asked for. The tiling has less of it along an axis that one core spans.
  Cell halo{};

  bool holds_rules() const { return job.room.tables != 0; }
  EngineFigures figures(const Pilot& pilot, std::int64_t rescues) const;
  /// A halo half as wide again, as the way out when a single slot fails.
  Schedule widened() const;
};

/// The halo with which a run begins.
Cell usual_halo(const System& system);
/// False if the mechanism's steps reach so far that a tile would not fit in memory.
bool has_room_for_tiles(const System& system);
/// For the rank's own slab, or for that of its pool and all the threads there.
TilePlan plan_for_threads(const System& system, int threads, const Schedule& schedule,
                          const Slab& pooled = {});
/// How many cells the busiest thread of that plan works on, halos included.
double cells_per_thread(const System& system, int threads, const Schedule& schedule = {},
                        const Slab& pooled = {});
/// Whether every card that CUDA supports has room for a tile.
bool fits_any_gpu(const System& system);
/// None if no tile fits.
std::optional<TilePlan> plan_for_gpu(const System& system, const GpuShape& gpu, const Schedule& schedule);

}  // namespace isobit::surface
