#include <algorithm>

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
constexpr int kMostThreads = 256;
// Of a multiprocessor: its schedulers, and the warps of run_by_tree that its registers hold.
constexpr int kSchedulers = 4;
constexpr int kTreeWarps = 16;

struct OnGpu {
  // Nothing waits for an atomic addition whose result is not used.
  __device__ static void tally(std::int64_t& counter) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&counter), 1ULL);
  }
  __device__ __forceinline__ static Dice dice(const Random& random, std::int64_t draw) {
    return Dice::of(random, draw);
  }
};

struct Lane : Alone, OnGpu {
  static constexpr Index kUpdatesAtOnce = 5;
};

class ThreadBlock : public OnGpu {
 public:
  /// `kept` is in shared memory, and counts all that has ever been gathered.
  __device__ explicit ThreadBlock(Index& kept) : kept_(kept) {
    once([&] { kept = 0; });
  }

  template <class Work>
  __device__ __forceinline__ void each(Index count, const Work& work) const {
    __syncthreads();
    for (Index index = threadIdx.x; index < count; index += blockDim.x) work(index);
    __syncthreads();
  }
  template <class Keep>
  __device__ __forceinline__ Index gather(Index count, Index* list, const Keep& keep) const {
    const Index before = seen_;
    each(count, [&](Index index) {
      if (Index value = 0; keep(index, value)) list[atomicAdd(&kept_, 1) - before] = value;
    });
    seen_ = kept_;
    return seen_ - before;
  }
  template <class Work>
  __device__ __forceinline__ void once(const Work& work) const {
    __syncthreads();
    if (threadIdx.x == 0) work();
    __syncthreads();
  }

 private:
  Index& kept_;
  mutable Index seen_ = 0;
};

extern __shared__ std::uint64_t copies[];

// A thread for each run. Only the first `lanes` of a warp work, since lanes wait for each other's branches.
// If kCopied, each has `words` of shared memory for its busy memory.
template <bool kCopied>
__global__ void __launch_bounds__(kMostThreads, 1)
    run_by_class(const Task* tasks, int count, int runs_per_block, int lanes, int words) {
  const int lane = static_cast<int>(threadIdx.x) % kWarp;
  const int slot = static_cast<int>(threadIdx.x) / kWarp * lanes + lane;
  const int index = static_cast<int>(blockIdx.x) * runs_per_block + slot;
  if (lane >= lanes || slot >= runs_per_block || index >= count) return;
  const Task task = tasks[index];
  auto* home = reinterpret_cast<std::uint64_t*>(task.memory + task.tables().busy_start);
  std::uint64_t* busy = kCopied ? copies + slot * words : home;
  const Index carried = kCopied ? task.tables().busy_bytes / sizeof(*home) : 0;
  Lane team;
  team.each(carried, [&](Index word) { busy[word] = home[word]; });
  Stepper<ClassCounts, Lane>(task, reinterpret_cast<std::byte*>(busy), team).run();
  team.each(carried, [&](Index word) { home[word] = busy[word]; });
}

// A block for each run. Shared memory is worth more as a cache for the tables than for the run's own.
__global__ void __launch_bounds__(kMostThreads, kTreeWarps* kWarp / kMostThreads)
    run_by_tree(const Task* tasks) {
  __shared__ Index kept;
  const Task task = tasks[blockIdx.x];
  ThreadBlock team(kept);
  Stepper<SumTree, ThreadBlock>(task, task.memory + task.tables().busy_start, team).run();
}

int most_shared_bytes() {
  int bytes = 0;
  gpu::check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu::current()),
             "describe itself");
  return bytes;
}

void start_by_class(const Task* tasks, int count, std::size_t busy_bytes) {
  const int room = most_shared_bytes();
  const int each = pieces(count, gpu::multiprocessors());
  // An odd number, so that the same word of different runs lies in different banks.
  const std::size_t words = busy_bytes / sizeof(std::uint64_t) | 1;
  const auto fitting = static_cast<int>(room / (words * sizeof(std::uint64_t)));
  // Two turns in shared memory are quicker than one without it.
  const bool is_copied = fitting >= std::min(pieces(each, 2), kWarp);
  const int runs = pieces(each, pieces(each, is_copied ? std::min(fitting, kMostThreads) : kMostThreads));
  const int lanes = std::min(kWarp, pieces(runs, kSchedulers));
  const std::size_t bytes = is_copied ? runs * words * sizeof(std::uint64_t) : 0;
  const auto kernel = is_copied ? run_by_class<true> : run_by_class<false>;
  gpu::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, is_copied ? room : 0),
             "set aside shared memory");
  kernel<<<pieces(count, runs), pieces(runs, lanes) * kWarp, bytes>>>(tasks, count, runs, lanes,
                                                                      static_cast<int>(words));
}

// Further warps shorten an event, but cost more than they give once runs would have to wait their turn.
void start_by_tree(const Task* tasks, int count) {
  const int warps = std::clamp(kTreeWarps / pieces(count, gpu::multiprocessors()), 1, kSchedulers);
  run_by_tree<<<count, warps * kWarp>>>(tasks);
}

}  // namespace

void run_on_gpu(const Task* tasks, int count, bool by_class, std::size_t busy_bytes) {
  if (by_class) {
    start_by_class(tasks, count, busy_bytes);
  } else {
    start_by_tree(tasks, count);
  }
  gpu::check_launch();
}

}  // namespace isobit::surface::events
