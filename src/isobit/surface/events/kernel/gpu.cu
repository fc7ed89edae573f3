#include <algorithm>

#include "isobit/compute/extent.hpp"
#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/compute/shared_memory.cuh"
#include "isobit/surface/events/kernel/class_counts.hpp"
#include "isobit/surface/events/kernel/gpu.hpp"
#include "isobit/surface/events/kernel/gpu_teams.cuh"
#include "isobit/surface/events/kernel/stepper.hpp"
#include "isobit/surface/events/kernel/sum_tree.hpp"

namespace isobit::surface::events {
namespace {

// Of a multiprocessor: the threads of run_by_tree that its registers hold, and the runs with classes that it
// takes at once.
constexpr int kMostThreads = 512;
constexpr int kClassRuns = 64;
constexpr int kClassLanes = 4;

extern __shared__ std::uint64_t copies[];

// If kCopied, the run's busy memory is in `copy` meanwhile.
template <class Chooser, bool kCopied, class Team>
__device__ __forceinline__ void run(const Task task, Team& team, std::uint64_t* copy) {
  __builtin_assume(__isGlobal(task.mechanism));
  __builtin_assume(__isGlobal(task.energies));
  __builtin_assume(__isGlobal(task.geometry));
  __builtin_assume(__isGlobal(task.memory));
  auto* home = reinterpret_cast<std::uint64_t*>(task.memory + task.tables().busy_start);
  std::uint64_t* busy = kCopied ? copy : home;
  const Index carried = kCopied ? task.tables().busy_bytes / sizeof(*home) : 0;
  each(team, carried, [&](Index word) { busy[word] = home[word]; });
  Stepper<Chooser, Team>(task, reinterpret_cast<std::byte*>(busy), team).run();
  each(team, carried, [&](Index word) { home[word] = busy[word]; });
}

// Each run has `words` of shared memory.
template <bool kCopied>
__global__ void __launch_bounds__(kClassRuns* kClassLanes, 1)
    run_by_class(const Task* tasks, int count, int words) {
  const int slot = static_cast<int>(threadIdx.x / kClassLanes);
  const int index = static_cast<int>(blockIdx.x * blockDim.x / kClassLanes) + slot;
  if (index >= count) return;
  Lanes<kClassLanes> team;
  run<ClassCounts, kCopied>(tasks[index], team, copies + slot * words);
}

// A block for each run.
template <bool kCopied>
__global__ void __launch_bounds__(kMostThreads, 1) run_by_tree(const Task* tasks) {
  __shared__ Index gathered[2];
  ThreadBlock team(gathered);
  run<SumTree, kCopied>(tasks[blockIdx.x], team, copies);
}

template <class... Arguments>
void start(void (*kernel)(Arguments...), int blocks, int threads, std::size_t bytes, Arguments... arguments) {
  if (bytes > 0) gpu::allow_all_shared(kernel);
  kernel<<<blocks, threads, bytes>>>(arguments...);
}

void start_by_class(const Task* tasks, int count, std::size_t busy_bytes) {
  const int each = pieces(count, gpu::multiprocessors());
  // An odd number, so that the same word of different runs lies in different banks.
  const std::size_t words = busy_bytes / sizeof(std::uint64_t) | 1;
  const auto fitting = static_cast<int>(gpu::most_shared_bytes() / (words * sizeof(std::uint64_t)));
  // Two turns in shared memory are quicker than one without it.
  const bool is_copied = fitting >= pieces(std::min(each, kClassRuns), 2);
  const int runs = pieces(each, pieces(each, is_copied ? std::min(fitting, kClassRuns) : kClassRuns));
  start(is_copied ? run_by_class<true> : run_by_class<false>, pieces(count, runs), runs * kClassLanes,
        is_copied ? runs * words * sizeof(std::uint64_t) : 0, tasks, count, static_cast<int>(words));
}

// Further warps shorten an event, but cost more than they give once runs would have to wait their turn.
// Half of shared memory is worth more as a cache for the tables.
void start_by_tree(const Task* tasks, int count, std::size_t busy_bytes) {
  constexpr int kMostWarps = 8;
  const int each = std::min(pieces(count, gpu::multiprocessors()), kMostThreads / kWarp);
  const int warps = std::min(kMostThreads / kWarp / each, kMostWarps);
  const bool is_copied = each * busy_bytes < static_cast<std::size_t>(gpu::most_shared_bytes()) / 2;
  start(is_copied ? run_by_tree<true> : run_by_tree<false>, count, warps * kWarp, is_copied ? busy_bytes : 0,
        tasks);
}

}  // namespace

void run_on_gpu(const Task* tasks, int count, bool by_class, std::size_t busy_bytes) {
  if (by_class) {
    start_by_class(tasks, count, busy_bytes);
  } else {
    start_by_tree(tasks, count, busy_bytes);
  }
  gpu::check_launch();
}

}  // namespace isobit::surface::events
