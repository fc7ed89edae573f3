#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/compute/shared_memory.cuh"
#include "isobit/surface/engines/gpu_kernels.hpp"
#include "isobit/surface/tiles/block_stages.hpp"
#include "isobit/surface/tiles/claim_rounds.hpp"
#include "isobit/surface/tiles/run_tile.hpp"
#include "isobit/surface/tiles/synchronous_steps.hpp"
#include "isobit/surface/tiles/team.cuh"

namespace isobit::surface {
namespace {

// The last tile to report decides whether the window stands, and sets the next.
__device__ void close_window(const TileJob& job, const GpuArrays& arrays) {
  const int size = tally::size(job.counters);
  const auto rank = static_cast<int>(threadIdx.x);
  const auto team = static_cast<int>(blockDim.x);
  bool is_last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicAdd(arrays.totals + size, Count{1}) + 1 == gridDim.x;
    __threadfence();
  }
  if (__syncthreads_or(static_cast<int>(is_last)) == 0) return;
  const bool stands = arrays.totals[tally::kFailed] == 0;
  for (int entry = rank; stands && entry < size; entry += team) {
    arrays.pilot->add_to_stop(arrays.tallies, size, arrays.totals, entry);
  }
  __syncthreads();
  for (int entry = rank; entry <= size; entry += team) arrays.totals[entry] = 0;
  if (threadIdx.x != 0) return;
  Pilot pilot = *arrays.pilot;
  if (stands) {
    pilot.keep_window(arrays.stops);
  } else {
    pilot.redo_window(arrays.stops);
  }
  *arrays.pilot = pilot;
}

// A thread has 64 registers, or 48 in a lean kernel, which two such teams share.
constexpr int kLargestTeam = 1024;
constexpr int kLeanTeam = BoxClaims::kMostTeam;

// Where a team's memory starts among the shared addresses: past what any card keeps for itself. As a constant
// it becomes part of each instruction, while the start of an array would be added at each use.
constexpr unsigned kTeamMemory = 1024;

template <class Advance, bool kHoldsRules, bool kLean = false>
__global__ void __launch_bounds__(kLean ? kLeanTeam : kLargestTeam, kLean ? 2 : 1)
    run_window(const __grid_constant__ TileJob job, const __grid_constant__ GpuArrays arrays) {
  extern __shared__ uint4 shared[];
  if (__cvta_generic_to_shared(shared) > kTeamMemory) __trap();
  auto* memory = static_cast<std::byte*>(__cvta_shared_to_generic(kTeamMemory));
  const Pilot& pilot = *arrays.pilot;
  if (!pilot.is_running()) return;
  if constexpr (kHoldsRules) {
    for (unsigned index = threadIdx.x; index < job.rules.bytes / sizeof(uint4); index += blockDim.x) {
      reinterpret_cast<uint4*>(memory + Advance::kOwnBytes)[index] =
          reinterpret_cast<const uint4*>(arrays.tables)[index];
    }
  }
  const std::byte* tables = kHoldsRules ? memory + Advance::kOwnBytes : arrays.tables;
  const TileWork work{job, job.tiling.tile(static_cast<int>(blockIdx.x)), pilot.window, tables, memory};
  BlockTeam<typename Advance::Member> team;
  run_tile(team, work, arrays.lattices[pilot.current], arrays.lattices[pilot.current ^ 1], arrays.totals,
           Advance{});
  close_window(job, arrays);
}

using Kernel = void (*)(TileJob, GpuArrays);

Kernel kernel_for(const TilePlan& plan) {
  const TileJob& job = plan.job;
  if (job.dynamics.mode == Mode::kSynchronous) return run_window<SynchronousSteps, false>;
  if (!plan.holds_rules()) {
    return job.dynamics.has_blocks() ? run_window<BlockStages<kAnyShape>, false>
                                     : run_window<ClaimRounds<SiteClaims, kAnyShape>, false>;
  }
  return with_shape(job.rules.shape, [&](auto known) -> Kernel {
    constexpr int kShape = decltype(known)::value;
    if (job.dynamics.has_blocks()) return run_window<BlockStages<kShape>, true>;
    return job.room.claim_kind == ClaimKind::kBoxes ? run_window<ClaimRounds<BoxClaims, kShape>, true, true>
                                                    : run_window<ClaimRounds<SiteClaims, kShape>, true>;
  });
}

}  // namespace

GpuShape gpu_shape() {
  const int most_threads = gpu::attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  return {gpu::multiprocessors(), gpu::attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
          smaller(kLargestTeam, most_threads), smaller(2 * kLeanTeam, most_threads)};
}

void launch_windows(const TilePlan& plan, const GpuArrays& arrays, int count) {
  const Kernel kernel = kernel_for(plan);
  gpu::allow_all_shared(kernel);
  const int bytes =
      kTeamMemory - gpu::attribute(cudaDevAttrReservedSharedMemoryPerBlock) + plan.job.room.bytes;
  for (int window = 0; window < count; ++window)
    kernel<<<plan.job.tiling.tiles(), plan.team, bytes>>>(plan.job, arrays);
  gpu::check_launch();
}

}  // namespace isobit::surface
