#pragma once

#include "isobit/surface/engines/planner.hpp"

// Defined in CUDA builds only.
namespace isobit::surface {

/// A run's memory on the GPU.
struct GpuArrays {
  State* lattices[2];
  const std::byte* tables;
  Pilot* pilot;
  const Tick* stops;
  Count* tallies;
  /// The tally of the window in progress, and after it the number of tiles that have reported.
  Count* totals;
};

GpuShape gpu_shape();

/// Queues `count` windows. Each does nothing if the pilot has come to rest by then.
void launch_windows(const TilePlan& plan, const GpuArrays& arrays, int count);

}  // namespace isobit::surface
