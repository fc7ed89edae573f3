#include "isobit/surface/engines/planner.hpp"

#include <algorithm>

#include "isobit/surface/engines/tile_search.hpp"

namespace isobit::surface {
namespace {

constexpr double kLargestTile = 9e8;

// Enough for a core that is not dwarfed by its halo.
double roomy_tile_bytes(const System& system, const Cell& halo) {
  double bytes = system.model.lattice.sites_per_cell();
  for (int axis = 0; axis < 3; ++axis)
    bytes *= 4.0 * halo[axis] + 2 * std::max(1 << system.dynamics.patch_bits[axis],
                                             axis < system.model.lattice.axes ? kWordBytes : 0);
  return bytes;
}

double cells_per_thread(const System& system, const Tiling& tiling, int threads) {
  // What it costs to start threads for a window, in the same unit. Ranks meet after each anyway.
  const double start = threads > 1 && tiling.tiles() > 1 && system.ranks.count() == 1 ? 5000 : 0;
  return start + static_cast<double>(pieces<std::int64_t>(tiling.tiles(), threads)) * tiling.tried_cells();
}

TileOption option_for_threads(TileSearch search, int threads) {
  constexpr double kCacheBytes = 512 << 10;
  const System& system = search.system;
  const Schedule& schedule = search.schedule;
  const Architect architect(system, schedule.team > 1);
  // In cells. A solid's windows are so short that fetching a row weighs as much as a few of its trials.
  const double row_cost = system.model.lattice.axes == 3 ? 48 : 0;
  const auto price = [&](TileOption& option) {
    const Tiling& tiling = option.tiling;
    const Crew crew{std::max(schedule.team, 1), std::max(schedule.slots_per_round, 1),
                    schedule.claim_size > 0 ? schedule.claim_size : kBoxClaimSize,
                    schedule.team > 1 && architect.can_hold_rules(tiling)};
    const auto room = architect.room(tiling, crew.team > 1 ? most_patches(tiling, system.dynamics) : 0, crew);
    if (!room) return false;
    const double misses = 1 + 0.1 * std::max(0.0, 2 * tiling.bytes / kCacheBytes - 1);
    const double rows = 1 + row_cost / tiling.extent(0);
    option = {tiling, *room, crew.team,
              cells_per_thread(system, tiling, threads) * (misses * rows + 1000 / tiling.tried_cells())};
    return true;
  };
  const double roomy = roomy_tile_bytes(system, search.halo());
  search.most_bytes = std::clamp(2 * roomy, 8 * kCacheBytes, kLargestTile * 1.1);
  const std::optional<TileOption> best = roomy > kLargestTile ? std::nullopt : search.cheapest(price);
  if (!best) throw RunError("no tile is wide enough for the steps of this mechanism");
  return *best;
}

}  // namespace

EngineFigures TilePlan::figures(const Pilot& pilot, std::int64_t rescues) const {
  const Tiling& tiling = job.tiling;
  const std::int64_t own_sites =
      std::int64_t{tiling.own[0]} * tiling.own[1] * tiling.own[2] * tiling.strides[0];
  const Room& room = job.room;
  const int claim_size = room.claim_kind == ClaimKind::kBoxes ? kBoxClaimSize : 1 << room.claim_shift;
  return {{tiling.core, tiling.halo, static_cast<int>(pilot.span), team, room.slots_per_round,
           room.claim_count > 0 ? claim_size : 0},
          job.tiling.tiles(),
          pilot.windows,
          pilot.redone,
          rescues,
          tiling.layout.rows() * tiling.layout.row_sites() - own_sites};
}

Schedule TilePlan::widened() const {
  Schedule wider;
  for (int axis = 0; axis < 3; ++axis) wider.halo[axis] = halo[axis] + pieces(halo[axis], 2);
  return wider;
}

Cell usual_halo(const System& system) { return TileSearch{system, {}}.halo(); }

bool has_room_for_tiles(const System& system) {
  // Halos may yet have to grow.
  return roomy_tile_bytes(system, halo_for(system, {}, 16)) < kLargestTile;
}

TilePlan plan_for_threads(const System& system, int threads, const Schedule& schedule, const Slab& pooled) {
  const TileSearch search{system, schedule, pooled};
  return search.plan_of(option_for_threads(search, threads));
}

double cells_per_thread(const System& system, int threads, const Schedule& schedule, const Slab& pooled) {
  return cells_per_thread(system, option_for_threads({system, schedule, pooled}, threads).tiling, threads);
}

}  // namespace isobit::surface
