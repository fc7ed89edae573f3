#pragma once

#include <memory>

#include "isobit/surface/observing/start.hpp"

namespace isobit::surface {

/// A run by the engines that make trials. It cannot stop at counts. `start` outlives it.
std::unique_ptr<Trajectory> make_trial_trajectory(const System& system, const Start& start,
                                                  const Device& device, const Schedule& schedule,
                                                  bool reads_energy);

}  // namespace isobit::surface
