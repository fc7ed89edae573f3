#include "isobit/surface/events/ferry.hpp"

#include <algorithm>
#include <cstring>

#include "isobit/compute/extent.hpp"
#include "isobit/compute/tasks.hpp"
#include "isobit/surface/events/kernel/gpu.hpp"

namespace isobit::surface::events {
namespace {

bool is_by_class(const Run* run) { return run->task().tables().by_class != 0; }

// The hold has the tasks, each run's memory, and then rows with one record of each run, so that only the rows
// in use need come back.
struct Stowage {
  explicit Stowage(std::span<Run* const> runs) {
    const auto take = [&](std::size_t bytes) {
      constexpr std::size_t kAlignment = 128;
      return std::exchange(outward, outward + pieces(bytes, kAlignment) * kAlignment);
    };
    take(runs.size() * sizeof(Task));
    for (const Run* run : runs) {
      const Head& head = run->task().head();
      memory.push_back(take(run->memory_bytes()));
      columns.push_back(std::exchange(row_bytes, row_bytes + run->task().record_stride));
      rows = std::max(rows, head.time_stops + head.count_stops);
    }
  }

  std::size_t size() const { return outward + rows * row_bytes; }

  std::vector<std::size_t> memory;
  std::vector<std::size_t> columns;
  std::size_t outward = 0;
  std::size_t row_bytes = 0;
  int rows = 0;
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
  std::ranges::partition(runs, is_by_class);
  const Stowage stowage(runs);
  const Device host = gpu_.host();
  if (host_hold_.size() < stowage.size()) {
    host_hold_ = {};
    gpu_hold_ = {};
    host_hold_ = Buffer<std::byte>(host, stowage.size());
    gpu_hold_ = Buffer<std::byte>(gpu_, stowage.size());
  }
  std::byte* here = host_hold_.data();
  const auto stowed = [&](std::byte* hold, std::size_t index) {
    return Task{.memory = hold + stowage.memory[index],
                .records = hold + stowage.outward + stowage.columns[index],
                .record_stride = stowage.row_bytes};
  };
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Mechanism& mechanism = runs[index]->mechanism();
    Task& task = reinterpret_cast<Task*>(here)[index] = stowed(gpu_hold_.data(), index);
    task.mechanism = on_gpu(mechanism.block());
    task.energies = on_gpu(mechanism.energies());
    task.geometry = on_gpu(mechanism.geometry_block());
  }
  for_each_task(host, std::ssize(runs), [&](std::int64_t index, int /*worker*/) {
    std::memcpy(here + stowage.memory[index], runs[index]->task().memory, runs[index]->memory_bytes());
  });

  gpu_hold_.upload({here, stowage.outward});
  const auto* tasks = reinterpret_cast<const Task*>(gpu_hold_.data());
  const std::size_t by_class = std::ranges::count_if(runs, is_by_class);
  start(std::span(runs).first(by_class), tasks);
  start(std::span(runs).subspan(by_class), tasks + by_class);
  gpu_hold_.download({here, stowage.outward});
  int rows = 0;
  for (std::size_t index = 0; index < runs.size(); ++index)
    rows = std::max(rows, stowed(here, index).head().readings);
  gpu_hold_.download({here + stowage.outward, rows * stowage.row_bytes}, stowage.outward);

  for_each_task(host, std::ssize(runs), [&](std::int64_t index, int /*worker*/) {
    const Task back = stowed(here, index);
    const Task& own = runs[index]->task();
    std::memcpy(own.memory, back.memory, runs[index]->memory_bytes());
    for (int reading = 0; reading < own.head().readings; ++reading)
      std::memcpy(own.record(reading), back.record(reading), own.record_stride);
    runs[index]->attend();
  });
}

}  // namespace isobit::surface::events
