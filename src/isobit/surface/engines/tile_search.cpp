#include "isobit/surface/engines/tile_search.hpp"

#include <algorithm>

namespace isobit::surface {
namespace {

// Cores of whole patches, in steps that grow with the size.
std::vector<int> core_sizes(const System& system, const Share& share, const Schedule& schedule, int axis,
                            int most) {
  const int unit = axis == 0 ? kWordBytes : 1;
  if (schedule.core[axis] > 0) return {rounded_up(schedule.core[axis], unit)};
  const int size = uncut(share).own[axis];
  const int grain = std::max(1 << system.dynamics.patch_bits[axis], kWordBytes);
  std::vector<int> sizes;
  for (int core = grain; core < std::min(size, most); core += rounded_up(core / 40 + 1, grain))
    sizes.push_back(core);
  if (size <= most) sizes.push_back(rounded_up(size, unit));
  return sizes;
}

}  // namespace

Cell halo_for(const System& system, const Schedule& schedule, int reaches) {
  Cell halo{};
  for (int axis = 0; axis < system.model.lattice.axes; ++axis) {
    const int reach = system.program.reads.reach(axis);
    const int usual = reach == 0 ? 0 : rounded_up(std::max(reaches * reach, 2 * reaches), 4);
    halo[axis] = schedule.halo[axis] > 0 ? std::max(schedule.halo[axis], reach) : usual;
  }
  halo[0] = rounded_up(halo[0], kWordBytes);
  return halo;
}

Cell TileSearch::halo() const { return halo_for(system, schedule, system.model.lattice.axes == 3 ? 4 : 8); }

std::optional<TileOption> TileSearch::cheapest(const std::function<bool(TileOption&)>& price) const {
  const Lattice& lattice = system.model.lattice;
  const Cell asked = halo();
  const Share share(lattice, system.ranks, asked, pooled);
  const Cell own = uncut(share).own;
  // A thin lattice leaves room for cores that are longer along its other axes.
  const auto wide_axes = std::ranges::count_if(own, [](int size) { return size >= 32; });
  const int longest = wide_axes == 3 ? 256 : (wide_axes == 2 ? 2048 : 1 << 18);
  const std::vector<int> widths = core_sizes(system, share, schedule, 0, longest);
  const std::vector<int> heights = core_sizes(system, share, schedule, 1, longest);
  const double limit = schedule.core[0] == 0 ? most_bytes : std::max(most_bytes, 1e9);
  std::optional<TileOption> best;
  for (const int depth : core_sizes(system, share, schedule, 2, longest)) {
    for (const int height : heights) {
      for (const int width : widths) {
        if (1.0 * std::min(width, own[0]) * std::min(height, own[1]) * std::min(depth, own[2]) > limit) break;
        TileOption option{make_tiling(share, system.program, system.dynamics, {width, height, depth}, asked)};
        if (option.tiling.bytes > limit || !price(option)) continue;
        if (any_will_do) return option;
        if (!best || option.cost < best->cost) best = option;
      }
    }
  }
  return best;
}

TilePlan TileSearch::plan_of(TileOption option) const {
  RuleTables tables = tables_for(system, option.tiling, option.room);
  const TileJob job{system.dynamics, option.tiling, tables.index, option.room,
                    static_cast<int>(system.program.counters.size())};
  const double sweeps = system.model.lattice.axes == 3 ? 0.1 : 0.3;
  const int usual = std::max(2, static_cast<int>(sweeps * system.dynamics.slots_per_sweep()));
  return {job, std::move(tables), option.team,
          std::min(schedule.window_slots > 0 ? schedule.window_slots : usual, kMostWindowSlots), halo()};
}

}  // namespace isobit::surface
