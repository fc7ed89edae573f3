#include "isobit/surface/engines/engine.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/surface/engines/engine_kinds.hpp"
#include "isobit/surface/engines/planner.hpp"

namespace isobit::surface {
namespace {

// A trial costs the serial engine twice what it costs a tile, as long as its table stays in the
// cache. Beyond that, its cost was measured to grow as about the square root of the table.
bool halos_cost_too_much(const System& system, int threads) {
  constexpr double kCachedSites = 1 << 20;
  const double tables = whole_lattice_sites(system) / kCachedSites;
  if (system.dynamics.mode != Mode::kAsynchronous || tables > 16) return false;
  const auto cells = static_cast<double>(system.model.lattice.cell_count());
  return cells_per_thread(system, threads) > 2 * std::sqrt(std::max(1.0, tables)) * cells;
}

}  // namespace

std::string serial_reason(const System& system) {
  if (system.dynamics.mode != Mode::kAsynchronous) return "";
  if (!has_room_for_tiles(system)) return "its steps reach too far for tiles";
  return system.program.serial_reason;
}

double whole_lattice_sites(const System& system) {
  double sites = system.model.lattice.sites_per_cell();
  for (int axis = 0; axis < 3; ++axis)
    sites *= system.model.lattice.size[axis] + 2 * system.program.reads.reach(axis);
  return sites;
}

std::string cpu_only_reason(const System& system) {
  if (const std::string reason = serial_reason(system); !reason.empty()) {
    return "this case runs on one thread, because " + reason;
  }
  return fits_any_gpu(system) ? "" : "the steps of this mechanism reach too far for a GPU's tiles";
}

std::unique_ptr<Engine> make_engine(System system, const Device& device, Buffer<State> states, Tick now,
                                    const Schedule& schedule) {
  system.ranks = device.ranks();
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return make_gpu_engine(system, device, std::move(states), now, schedule);
  }
  const Share share(system.model.lattice, system.ranks);
  if (states.size() == 0) states = Buffer<State>(device, share.layout().bytes());
  if (!serial_reason(system).empty() ||
      (!share.is_split() && schedule.core[0] == 0 && halos_cost_too_much(system, device.threads()))) {
    return make_serial_engine(system, std::move(states), now);
  }
  return make_thread_engine(system, device, std::move(states), now, schedule);
}

}  // namespace isobit::surface
