#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "isobit/compute/buffer.hpp"
#include "isobit/surface/engines/trajectory.hpp"

// The rejection-free engine. docs/surface-rejection-free.md has the method.
namespace isobit::surface {

namespace events {
class Mechanism;
}

/// Takes no time or memory in proportion to the lattice. Models that differ only in rates, barriers and
/// temperature share one result. Throws InputError for a model past a limit.
std::shared_ptr<const events::Mechanism> compile_events(const Model& model);

/// All that fixes a run.
struct Departure {
  /// It outlives the run.
  const Model* model = nullptr;
  /// Of that model.
  std::shared_ptr<const events::Mechanism> mechanism;
  std::uint64_t seed = 0;
  /// On the host, as in Layout; none means an empty lattice. The engine adds the model's own seeds, and
  /// then lets instant reactions happen without counting them.
  Buffer<State> states;
  /// Whether readings have the energy, for which each goes over the whole lattice.
  bool reads_energy = false;
};

std::unique_ptr<Trajectory> make_rejection_free(Departure departure, const Device& device);
std::unique_ptr<Convoy> make_rejection_free_convoy(std::vector<Departure> departures, const Device& device);

/// Rough figures for a Plan.
struct EventCosts {
  /// Of one run. On a GPU it takes this much there, and twice as much on the host.
  double bytes = 0;
  /// A guess, good to a few decades, of the events in a unit of time.
  double event_rate = 0;
  /// For one event: on a core, of one run on a GPU however many others it has, and of a GPU that is full.
  double core_seconds = 0;
  double gpu_seconds = 0;
  double full_gpu_seconds = 0;
};
EventCosts costs_of(const Model& model, const events::Mechanism& mechanism);

/// What `mode = "exact"` does with a model that both engines can run. `trial_rate` is Program::trial_rate.
bool prefers_rejection_free(const Model& model, double trial_rate);

}  // namespace isobit::surface
