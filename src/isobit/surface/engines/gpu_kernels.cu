#include "isobit/compute/cuda_check.cuh"
#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/surface/engines/gpu_kernels.hpp"
#include "isobit/surface/engines/room.hpp"
#include "isobit/surface/tiles/block_stages.hpp"
#include "isobit/surface/tiles/claim_rounds.hpp"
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

template <class Advance, bool kCompact>
__global__ void __launch_bounds__(Advance::kMostTeam, kCompact ? 2 : 1)
    run_window(const __grid_constant__ TileJob job, const __grid_constant__ GpuArrays arrays) {
  extern __shared__ uint4 shared[];
  auto* memory = reinterpret_cast<std::byte*>(shared);
  const Pilot& pilot = *arrays.pilot;
  if (!pilot.is_running()) return;
  if constexpr (kCompact) {
    for (unsigned index = threadIdx.x; index < job.rules.bytes / sizeof(uint4); index += blockDim.x) {
      reinterpret_cast<uint4*>(memory + Advance::kOwnBytes)[index] =
          reinterpret_cast<const uint4*>(arrays.tables)[index];
    }
  }
  const Rules rules(kCompact ? memory + Advance::kOwnBytes : arrays.tables, job.rules);
  const TileWork work{job, job.tiling.tile(static_cast<int>(blockIdx.x)), pilot.window, rules, memory};
  BlockTeam<typename Advance::Member> team;
  run_tile<kCompact ? 2 : 3>(team, work, arrays.lattices[pilot.current], arrays.lattices[pilot.current ^ 1],
                             arrays.totals, Advance{});
  close_window(job, arrays);
}

using Kernel = void (*)(TileJob, GpuArrays);

Kernel kernel_for(const Dynamics& dynamics, bool compact, int shape) {
  if (dynamics.mode == Mode::kSynchronous) return run_window<SynchronousSteps, false>;
  if (!compact) {
    return dynamics.has_blocks() ? run_window<BlockStages<kAnyShape>, false>
                                 : run_window<ClaimRounds<3, kAnyShape>, false>;
  }
  return with_shape(shape, [&](auto known) {
    constexpr int kShape = decltype(known)::value;
    return dynamics.has_blocks() ? run_window<BlockStages<kShape>, true>
                                 : run_window<ClaimRounds<2, kShape>, true>;
  });
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  gpu::check(cudaDeviceGetAttribute(&value, which, 0), "describe itself");
  return value;
}

}  // namespace

GpuShape gpu_shape(const System& system) {
  cudaFuncAttributes kernel{};
  gpu::check(
      cudaFuncGetAttributes(&kernel, kernel_for(system.dynamics, compact_table_bytes(system) > 0, kAnyShape)),
      "load a kernel");
  const int threads = attribute(cudaDevAttrMaxRegistersPerMultiprocessor) / (pieces(kernel.numRegs, 8) * 8);
  return {gpu::multiprocessors(), attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
          smaller(threads / 128 * 128, attribute(cudaDevAttrMaxThreadsPerMultiProcessor))};
}

void launch_windows(const TilePlan& plan, const GpuArrays& arrays, int count) {
  const Kernel kernel = kernel_for(plan.job.dynamics, plan.is_compact(), plan.job.rules.shape);
  gpu::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
             "reserve shared memory");
  for (int window = 0; window < count; ++window) {
    kernel<<<plan.job.tiling.tiles(), plan.team, plan.job.room.bytes>>>(plan.job, arrays);
  }
  gpu::check_launch();
}

}  // namespace isobit::surface
