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
  /// Beside `states`; none if every molecule covers one site.
  std::vector<Pose> poses;
  /// What the clock starts from.
  double time = 0;
};

/// A run on the calling thread. Its `readings` throws if it has failed, and nothing else does.
std::unique_ptr<Trajectory> make_rejection_free(Departure departure);
/// Such runs on a GPU, whose host's threads take over the last few.
std::unique_ptr<Convoy> make_rejection_free_convoy(std::vector<Departure> departures, const Device& device);

}  // namespace isobit::surface
