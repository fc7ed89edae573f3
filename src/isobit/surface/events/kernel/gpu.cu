#include <algorithm>
#include <cstdlib>

#include "isobit/compute/cuda_check.cuh"
#include "isobit/compute/extent.hpp"
#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/surface/events/kernel/class_counts.hpp"
#include "isobit/surface/events/kernel/gpu.hpp"
#include "isobit/surface/events/kernel/stepper.hpp"
#include "isobit/surface/events/kernel/sum_tree.hpp"

namespace isobit::surface::events {
namespace {

constexpr int kWarp = 32;
constexpr unsigned kAllLanes = ~0U;

struct OnGpu {
  // Nothing waits for an atomic addition whose result is not used.
  __device__ static void tally(std::int64_t& counter) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&counter), 1ULL);
  }
  __device__ __forceinline__ static Dice dice(const Random& random, std::int64_t draw) {
    return Dice::of(random, draw);
  }
};

struct Lane : Alone, OnGpu {};

struct Warp : OnGpu {
  Index lane = threadIdx.x % kWarp;

  template <class Work>
  __device__ __forceinline__ void each(Index count, const Work& work) const {
    __syncwarp();
    for (Index index = lane; index < count; index += kWarp) work(index);
    __syncwarp();
  }
  template <class Keep>
  __device__ __forceinline__ Index gather(Index count, Index* list, const Keep& keep) const {
    Index kept = 0;
    for (Index first = 0; first < count; first += kWarp) {
      Index value = 0;
      const bool keeps = first + lane < count && keep(first + lane, value);
      const unsigned keepers = __ballot_sync(kAllLanes, keeps);
      if (keeps) list[kept + __popc(keepers & ((1U << lane) - 1))] = value;
      kept += __popc(keepers);
    }
    __syncwarp();
    return kept;
  }
  template <class Work>
  __device__ __forceinline__ void once(const Work& work) const {
    __syncwarp();
    if (lane == 0) work();
    __syncwarp();
  }
};

// `copy` is room in shared memory for the run's busy memory, or null.
template <class Chooser, class Team>
__device__ __forceinline__ void run(const Task& task, bool is_copied, std::byte* copy, Team team) {
  std::byte* home = task.memory + task.tables().busy_start;
  const Index words = is_copied ? task.tables().busy_bytes / sizeof(double) : 0;
  const auto carry = [&](std::byte* to, const std::byte* from) {
    team.each(words, [&](Index word) {
      reinterpret_cast<std::uint64_t*>(to)[word] = reinterpret_cast<const std::uint64_t*>(from)[word];
    });
  };
  carry(copy, home);
  Stepper<Chooser, Team>(task, is_copied ? copy : home, team).run();
  carry(home, copy);
}

extern __shared__ std::uint64_t shared[];

constexpr int kMostLaneThreads = 256;

// A thread for each run. Only the first `lanes` of a warp work, since lanes wait for each other's branches.
template <bool kCopied>
__global__ void __launch_bounds__(kMostLaneThreads)
    run_by_class(const Task* tasks, int count, int runs_per_block, int lanes, int words) {
  const int lane = static_cast<int>(threadIdx.x) % kWarp;
  const int slot = static_cast<int>(threadIdx.x) / kWarp * lanes + lane;
  const int index = static_cast<int>(blockIdx.x) * runs_per_block + slot;
  if (lane >= lanes || slot >= runs_per_block || index >= count) return;
  const Task task = tasks[index];
  run<ClassCounts>(task, kCopied, reinterpret_cast<std::byte*>(shared + slot * words), Lane{});
}

// A warp for each run.
__global__ void __launch_bounds__(kWarp, 16) run_by_tree(const Task* tasks, bool is_copied) {
  const Task task = tasks[blockIdx.x];
  run<SumTree>(task, is_copied, reinterpret_cast<std::byte*>(shared), Warp{});
}

int most_shared_bytes() {
  int device = 0;
  int bytes = 0;
  gpu::check(cudaGetDevice(&device), "name itself");
  gpu::check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
             "describe itself");
  return bytes;
}

template <class Kernel>
void allow_shared(Kernel kernel, int bytes) {
  gpu::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
             "set aside shared memory");
}

int tune(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text ? std::atoi(text) : otherwise;
}

}  // namespace

void run_on_gpu(const Task* tasks, int count, bool by_class, std::size_t busy_bytes) {
  const int room = most_shared_bytes();
  const int each = pieces(count, gpu::multiprocessors());
  // An odd number, so that the same word of different runs lies in different banks.
  const std::size_t words = busy_bytes / sizeof(double) | 1;
  const auto fitting = static_cast<int>(room / (words * sizeof(double)));
  if (by_class) {
    // Two turns in shared memory are quicker than one without it.
    const bool is_copied = tune("COPIED", fitting >= std::min(pieces(each, 2), 32)) != 0;
    const int most = is_copied ? std::min(fitting, kMostLaneThreads) : kMostLaneThreads;
    const int runs = pieces(each, pieces(each, most));
    const int lanes = pieces(runs, tune("WARPS", kMostLaneThreads / kWarp));
    const int bytes = is_copied ? static_cast<int>(runs * words * sizeof(double)) : 0;
    const auto kernel = is_copied ? run_by_class<true> : run_by_class<false>;
    allow_shared(kernel, is_copied ? room : 0);
    kernel<<<pieces(count, runs), pieces(runs, lanes) * kWarp, bytes>>>(tasks, count, runs, lanes,
                                                                        static_cast<int>(words));
  } else {
    // Half is left as a cache for the tables.
    const bool is_copied = tune("COPIED", fitting >= 2 * std::min(each, 16)) != 0;
    allow_shared(run_by_tree, room);
    run_by_tree<<<count, kWarp, is_copied ? busy_bytes : 0>>>(tasks, is_copied);
  }
  gpu::check_launch();
}

}  // namespace isobit::surface::events
