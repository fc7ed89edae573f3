#pragma once

#include <cstdint>
#include <string>

#include "isobit/compute/ranks.hpp"

namespace isobit {

/// Whether this build has GPU code. Calls into .cu files stand under `if constexpr (kHasCuda)`.
inline constexpr bool kHasCuda = ISOBIT_HAS_CUDA;

/// Where work runs and where its buffers live. It never changes a result.
class Device {
 public:
  static Device cpu(int threads = 1) { return {false, threads}; }
  /// Starts the GPU, or throws InputError with the reason. `threads` serve work that stays on the host.
  static Device gpu(int threads = 1);

  bool is_gpu() const { return is_gpu_; }
  int threads() const { return threads_; }
  Device host() const { return cpu(threads_).among(ranks_); }

  /// The processes that split the run's grids into slabs, each with a device of its own.
  const Ranks& ranks() const { return ranks_; }
  Device among(const Ranks& ranks) const {
    Device shared = *this;
    shared.ranks_ = ranks;
    return shared;
  }
  /// For what every rank holds whole, such as a coarse grid.
  Device alone() const { return among({}); }

  /// The processor's or the card's model.
  std::string name() const;
  /// How much can be allocated now. Ranks that share the memory each get a part.
  std::uint64_t available_bytes() const;
  /// Waits for all launched work. Downloads and reductions wait by themselves.
  void synchronize() const;

 private:
  Device(bool is_gpu, int threads) : is_gpu_(is_gpu), threads_(threads) {}

  bool is_gpu_;
  int threads_;
  Ranks ranks_;
};

/// Why no GPU can be used, or nothing if one can. The first call starts the driver, which takes a while.
const std::string& gpu_obstacle();

/// Which of the visible GPUs to use, counting round. Call it before any is started.
void prefer_gpu(int number);

/// The threads that this process may use: its CPU affinity, or OMP_NUM_THREADS.
int default_threads();

}  // namespace isobit
