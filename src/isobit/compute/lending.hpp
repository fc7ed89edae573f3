#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "isobit/compute/device.hpp"

namespace isobit {

/// Tasks that can travel to another rank in a parcel, and come back done in the same.
struct LendableTasks {
  std::int64_t count = 0;
  /// The same on all ranks. With 0, each keeps its tasks.
  std::size_t parcel_bytes = 0;
  /// As for for_each_task.
  std::function<void(std::int64_t index, int worker)> run;
  /// These two are called on the owner, while its other threads may be running tasks.
  std::function<void(std::int64_t index, std::span<std::byte> parcel)> pack;
  std::function<void(std::int64_t index, std::span<const std::byte> parcel)> unpack;
  std::function<void(std::span<std::byte> parcel, int worker)> run_parcel;
};

/// Does every task of every rank once. A rank that has run out borrows from the 16 nearest, so that a slow
/// core does not hold up the rest. It takes every rank, and returns how many tasks they lent in all.
std::int64_t run_with_lending(const Device& device, const LendableTasks& tasks);

}  // namespace isobit
