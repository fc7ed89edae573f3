#pragma once

#include <functional>
#include <optional>

#include "isobit/surface/engines/planner.hpp"
#include "isobit/surface/engines/room.hpp"

// What the planners for threads and for a GPU have in common.
namespace isobit::surface {

struct TileOption {
  Tiling tiling;
  Room room;
  int team = 1;
  double cost = 0;
};

struct TileSearch {
  const System& system;
  const Schedule& schedule;
  Slab pooled;
  double most_bytes = 0;
  bool any_will_do = false;

  /// The schedule's, or else the usual one.
  Cell halo() const;
  /// Tries cores whose tiles take up to `most_bytes`. `price` completes an option, or turns it down.
  std::optional<TileOption> cheapest(const std::function<bool(TileOption&)>& price) const;
  TilePlan plan_of(TileOption option) const;
};

/// So many times as deep as a step reaches, where the schedule has none.
Cell halo_for(const System& system, const Schedule& schedule, int reaches);

inline int rounded_up(int count, int step) { return pieces(count, step) * step; }

}  // namespace isobit::surface
