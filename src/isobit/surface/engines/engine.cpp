#include "isobit/surface/engines/engine.hpp"

#include "isobit/surface/engines/engine_kinds.hpp"
#include "isobit/surface/engines/planner.hpp"

namespace isobit::surface {

std::string serial_reason(const System& system) {
  if (system.dynamics.mode != Mode::kAsynchronous) return "";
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
  return plan_for_gpu(system, kModestGpu, {}) ? ""
                                              : "the steps of this mechanism reach too far for a GPU's tiles";
}

std::unique_ptr<Engine> make_engine(const System& system, const Device& device, Buffer<State> states,
                                    Tick now, const Schedule& schedule) {
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return make_gpu_engine(system, device, std::move(states), now, schedule);
  }
  const Lattice& lattice = system.model.lattice;
  if (states.size() == 0) states = Buffer<State>(device, Layout(lattice).bytes());
  // On a small lattice, halos would cost more than threads gain.
  const std::int64_t small = device.threads() == 1 ? 200 * 200 : 100 * 100;
  const bool is_small =
      system.dynamics.mode == Mode::kAsynchronous && lattice.cell_count() <= small && schedule.core[0] == 0;
  if (is_small || !serial_reason(system).empty()) return make_serial_engine(system, std::move(states), now);
  return make_thread_engine(system, device, std::move(states), now, schedule);
}

}  // namespace isobit::surface
