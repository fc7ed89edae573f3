#include "isobit/surface/planning.hpp"

#include <algorithm>

#include "isobit/surface/engines/pool.hpp"
#include "isobit/surface/events/costs.hpp"
#include "isobit/surface/observing/settling.hpp"
#include "isobit/surface/observing/spectra.hpp"
#include "isobit/surface/solver.hpp"
#include "isobit/surface/twins.hpp"

namespace isobit::surface {
namespace {

constexpr const char* kSizeAdvice = "use a smaller lattice.size";

Plan plan_of_events(const SurfaceCase& surface, int runs) {
  const events::EventSeconds seconds = events::event_seconds(*surface.mechanism);
  const double bytes = runs * events::run_bytes(*surface.mechanism);
  const double in_time = surface.time == kNever ? kNever : events::most_events(surface.model, surface.time);
  const double count = std::min(surface.events, in_time);
  return {.device_bytes = bytes,
          .host_bytes = 2 * bytes,
          .size_location = surface.size_location,
          .size_advice = kSizeAdvice,
          .core_seconds = runs * count * seconds.core,
          .gpu_seconds = count * seconds.gpu * pieces(runs, seconds.runs_at_once),
          .batch_key = "surface rejection-free",
          .batch_runs = std::max(1, seconds.runs_at_once / runs),
          .batch_seconds = count * seconds.gpu};
}

// The totals at the edges of the bins.
double observing_bytes(const SurfaceCase& surface) {
  const Model& model = surface.model;
  const int edges = (surface.until ? 200 : 100) + (model.conditions.ramp != 0 ? 3 * kFewestSpectrumBins : 0);
  return 2.0 * edges * sizeof(double) * (model.census_size() + static_cast<double>(model.reactions.size()));
}

}  // namespace

double trials_of(const SurfaceCase& surface) {
  return static_cast<double>(surface.model.lattice.cell_count()) * surface.program.trial_rate * surface.time;
}

Plan plan_of_trials(const SurfaceCase& surface, const Dynamics& dynamics) {
  // Smaller tiles are mostly halo.
  constexpr double kCellsPerThread = 4096;
  const System system{surface.model, surface.program, dynamics};
  const Lattice& lattice = surface.model.lattice;
  const auto bytes = static_cast<double>(Layout(lattice).bytes());
  const auto cells = static_cast<double>(lattice.cell_count());
  const bool is_serial = !serial_reason(system).empty();
  const double slots = surface.time / dynamics.slot_time;
  const double layer_bytes = bytes / lattice.size[lattice.axes - 1];
  return {.device_bytes = is_serial ? bytes + sizeof(int) * whole_lattice_sites(system) : 2 * bytes,
          .host_bytes = bytes + settling_bytes(system, surface.start.coverages),
          .size_location = surface.size_location,
          .size_advice = kSizeAdvice,
          .core_seconds = trials_of(surface) / 3e7,
          .gpu_seconds =
              trials_of(surface) / 2e10 + slots * (dynamics.mode == Mode::kAsynchronous ? 1.5e-6 : 4e-6),
          .most_threads = is_serial ? 1 : static_cast<int>(std::clamp(cells / kCellsPerThread, 1.0, 1e6)),
          .cpu_only_reason = cpu_only_reason(system),
          // Molecules that the start places are sown on a whole lattice.
          .most_ranks = is_serial || surface.model.has_seeds() ? 1 : Share::most_ranks(lattice),
          .rank_bytes =
              4 * usual_halo(system)[lattice.axes - 1] * layer_bytes + 2 * std::min(bytes, kMostPoolBytes)};
}

Plan plan_of(const SurfaceCase& surface) {
  const int runs = 1 + twin_count(surface);
  Plan plan =
      surface.makes_trials() ? plan_of_trials(surface, surface.dynamics) : plan_of_events(surface, runs);
  if (surface.makes_trials()) {
    for (double* figure :
         {&plan.device_bytes, &plan.host_bytes, &plan.rank_bytes, &plan.core_seconds, &plan.gpu_seconds})
      *figure *= runs;
  }
  if (!surface.makes_trials() || (runs > 1 && runs_side_by_side(surface, Device::cpu())))
    plan.most_threads = plan.independent_threads = runs;
  plan.host_bytes += runs * observing_bytes(surface);
  plan.resumable = true;
  plan.end_keys = {kEndKeys.begin(), kEndKeys.end()};
  return plan;
}

}  // namespace isobit::surface
