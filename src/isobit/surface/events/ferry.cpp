#include "isobit/surface/events/ferry.hpp"

#include <algorithm>

#include "isobit/compute/extent.hpp"
#include "isobit/compute/tasks.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/surface/events/kernel/gpu.hpp"

namespace isobit::surface::events {
namespace {

bool is_by_class(const Run* run) { return run->task().tables().by_class != 0; }

// The hold has the tasks, then each run's memory, and then the records that each may still make.
struct Stowage {
  explicit Stowage(std::span<Run* const> runs) {
    const auto take = [&](std::size_t bytes) {
      constexpr std::size_t kAlignment = 128;
      return std::exchange(size, size + pieces(bytes, kAlignment) * kAlignment);
    };
    take(runs.size() * sizeof(Task));
    for (const Run* run : runs) memory.push_back(take(run->memory_bytes()));
    outward = size;
    for (const Run* run : runs) {
      const Head& head = run->task().head();
      const std::size_t bytes = Record::bytes(run->task().tables());
      made.push_back(head.readings * bytes);
      records.push_back(take((head.time_stops + head.count_stops - head.readings) * bytes));
    }
  }

  std::vector<std::size_t> memory;
  std::vector<std::size_t> records;
  /// The bytes of the records that a run has from earlier trips.
  std::vector<std::size_t> made;
  std::size_t outward = 0;
  std::size_t size = 0;
};

void start(std::span<Run* const> runs, const Task* tasks) {
  std::size_t busy_bytes = 0;
  for (const Run* run : runs) busy_bytes = std::max<std::size_t>(busy_bytes, run->task().tables().busy_bytes);
  if constexpr (kHasCuda) {
    if (!runs.empty()) run_on_gpu(tasks, static_cast<int>(runs.size()), is_by_class(runs[0]), busy_bytes);
  }
}

}  // namespace

const std::byte* Ferry::on_gpu(std::span<const std::byte> block) {
  const auto [copy, is_new] = copies_.try_emplace(block.data());
  if (is_new) {
    const std::string_view contents(reinterpret_cast<const char*>(block.data()), block.size());
    copy->second = blocks_.try_emplace(contents, gpu_, block).first->second.data();
  }
  return copy->second;
}

void Ferry::advance(std::vector<Run*> runs) {
  const Stopwatch stopwatch;
  std::ranges::stable_partition(runs, is_by_class);
  for (Run* run : runs) run->allow(static_cast<std::int64_t>(budget_));
  bool out_of_budget = false;
  while (!runs.empty()) {
    make_trip(runs);
    for (const Run* run : runs)
      out_of_budget = out_of_budget || run->task().head().status == Status::kOutOfBudget;
    std::erase_if(runs, [](const Run* run) { return !run->is_under_way(); });
  }
  if (out_of_budget) budget_ = std::max(100.0, paced(budget_, stopwatch.seconds()));
}

void Ferry::make_trip(std::span<Run* const> runs) {
  const Stowage stowage(runs);
  const Device host = gpu_.host();
  if (host_hold_.size() < stowage.size) {
    host_hold_ = {};
    gpu_hold_ = {};
    host_hold_ = Buffer<std::byte>(host, stowage.size);
    gpu_hold_ = Buffer<std::byte>(gpu_, stowage.size);
  }
  std::byte* here = host_hold_.data();
  std::byte* there = gpu_hold_.data();
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Mechanism& mechanism = runs[index]->mechanism();
    reinterpret_cast<Task*>(here)[index] = {on_gpu(mechanism.block()), on_gpu(mechanism.energies()),
                                            on_gpu(mechanism.geometry_block()), there + stowage.memory[index],
                                            there + stowage.records[index] - stowage.made[index]};
  }
  for_each_task(host, std::ssize(runs), [&](std::int64_t index, int /*worker*/) {
    std::memcpy(here + stowage.memory[index], runs[index]->task().memory, runs[index]->memory_bytes());
  });
  gpu_hold_.upload({here, stowage.outward});
  const std::size_t by_class = std::ranges::count_if(runs, is_by_class);
  start(runs.first(by_class), reinterpret_cast<const Task*>(there));
  start(runs.subspan(by_class), reinterpret_cast<const Task*>(there) + by_class);
  gpu_hold_.download({here, stowage.size});
  for_each_task(host, std::ssize(runs), [&](std::int64_t index, int /*worker*/) {
    Run& run = *runs[index];
    std::memcpy(run.task().memory, here + stowage.memory[index], run.memory_bytes());
    std::memcpy(run.task().records + stowage.made[index], here + stowage.records[index],
                run.readings() * Record::bytes(run.task().tables()) - stowage.made[index]);
    run.attend();
  });
}

}  // namespace isobit::surface::events
