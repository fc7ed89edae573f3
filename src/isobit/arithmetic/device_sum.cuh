#pragma once

// Exact sums and dot products of arrays in GPU memory, at the speed of that memory whatever the values.

#include <cuda_runtime.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <string>

#include "isobit/arithmetic/exact_sum.hpp"

namespace isobit {
namespace detail {

/// Each block adds under 2^52 + 2^7 to a digit of the total.
inline constexpr int kMostSumBlocks = 1024;

struct DeviceTotal {
  std::int64_t words[ExactDot::kDigits];
  unsigned non_finite;
};

template <class T, int Factors>
struct Terms {
  const T* factors[Factors];
  std::int64_t count;
};

/// One thread's terms of a tile, in registers. Past the end they are zero.
template <class T, int Factors, int Threads, int Batch>
struct TermBatch {
  static constexpr int kTile = Threads * Batch;
  T values[Factors][Batch];

  __device__ __forceinline__ void load(const Terms<T, Factors>& terms, std::int64_t tile) {
    const std::int64_t rest = terms.count - tile * kTile;
    if (rest >= kTile) {
      load_first(kTile, terms, tile);
    } else if (rest > 0) {
      load_first(static_cast<int>(rest) - static_cast<int>(threadIdx.x), terms, tile);
    }
  }

  /// Returns the kinds of the terms that are not finite.
  template <class Sum>
  __device__ __forceinline__ unsigned add_to(const Sum& digits) const {
    // Integer instructions are the bottleneck, so the rare terms are looked for in floating point.
    double zero_if_finite = 0;
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      const double x = widen(values[0][i]);
      const double y = widen(values[Factors - 1][i]);
      if constexpr (Factors == 1) {
        digits.add(x);
      } else {
        digits.add(x, y);
      }
      zero_if_finite = fma(x, Factors == 1 ? 0 : mul(y, 0), zero_if_finite);
    }
    unsigned kinds = 0;
    if (zero_if_finite == 0) return kinds;
#pragma unroll
    for (int i = 0; i < Batch; ++i)
      kinds |= non_finite_kind(widen(values[0][i]), Factors == 1 ? 1 : widen(values[Factors - 1][i]));
    return kinds;
  }

 private:
  __device__ __forceinline__ void load_first(int count, const Terms<T, Factors>& terms, std::int64_t tile) {
#pragma unroll
    for (int factor = 0; factor < Factors; ++factor) {
      const T* first = terms.factors[factor] + tile * kTile + threadIdx.x;
#pragma unroll
      for (int i = 0; i < Batch; ++i)
        values[factor][i] = i * Threads < count ? __ldcs(first + i * Threads) : T{};
    }
  }
};

/// Each thread has a whole accumulator in its own bank of shared memory, so terms need no atomics and no
/// sorting by size. That leaves room for few threads; each hides latency by loading a tile ahead.
template <class T, int Factors, int Threads, int Batch>
__global__ void __launch_bounds__(Threads) add_terms(Terms<T, Factors> terms, DeviceTotal* total) {
  using Accumulator = ExactAccumulator<Factors>;
  using Tile = TermBatch<T, Factors, Threads, Batch>;
  constexpr unsigned kDigits = Accumulator::kDigits;
  __shared__ std::int64_t words[kDigits][Threads];
  const typename Accumulator::template Digits<Threads> digits{&words[0][threadIdx.x]};

  Tile next;
  next.load(terms, blockIdx.x);
  for (unsigned digit = 0; digit < kDigits; ++digit) digits[digit] = 0;
  unsigned non_finite = 0;
  unsigned added = 0;
  for (std::int64_t tile = blockIdx.x; tile * Tile::kTile < terms.count; tile += gridDim.x) {
    const Tile current = next;
    next.load(terms, tile + gridDim.x);
    non_finite |= current.add_to(digits);
    if (++added % (kTermsPerCarry / Batch) == 0) digits.carry();
  }
  digits.carry();
  if (non_finite != 0) atomicOr(&total->non_finite, non_finite);
  __syncthreads();

  const auto add_to_total = [total](unsigned digit, std::int64_t value) {
    if (value != 0) atomicAdd(reinterpret_cast<unsigned long long*>(&total->words[digit]), value);
  };
  for (unsigned digit = threadIdx.x; digit < kDigits; digit += Threads) {
    std::int64_t word = 0;
    for (unsigned i = 0; i < Threads; ++i) word += words[digit][(i + threadIdx.x) % Threads];
    const std::int64_t carried = digit + 1 < kDigits ? word >> kDigitBits : 0;
    add_to_total(digit, word - (carried << kDigitBits));
    add_to_total(digit + 1, carried);
  }
}

inline void check_sum_step(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("an exact sum on the GPU failed: ") + cudaGetErrorString(status));
}

// A variable needs no allocation, and exists on every device. Without separate compilation, each
// translation unit must have its own, and so also its own copy of the function that uses it.
static __device__ DeviceTotal device_total;
static std::mutex device_total_mutex;

template <class T, int Factors>
static ExactAccumulator<Factors> accumulate_on_device(const Terms<T, Factors>& terms, cudaStream_t stream) {
  // The fastest on an H200. More blocks would take from the cache the room that loads in flight need.
  constexpr int kThreads = 128 / Factors;
  constexpr int kBatch = 32 / Factors;
  constexpr int kBlocksPerMultiprocessor = Factors == 1 ? 3 : 4;

  ExactAccumulator<Factors> result;
  if (terms.count <= 0) return result;
  int device = 0;
  int multiprocessors = 0;
  check_sum_step(cudaGetDevice(&device));
  check_sum_step(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  const auto blocks = static_cast<unsigned>(
      std::min<std::int64_t>({(terms.count - 1) / (kThreads * kBatch) + 1,
                              multiprocessors * kBlocksPerMultiprocessor, kMostSumBlocks}));

  const std::scoped_lock lock(device_total_mutex);
  void* on_device = nullptr;
  DeviceTotal total{};
  check_sum_step(cudaGetSymbolAddress(&on_device, device_total));
  check_sum_step(cudaMemsetAsync(on_device, 0, sizeof(total), stream));
  add_terms<T, Factors, kThreads, kBatch>
      <<<blocks, kThreads, 0, stream>>>(terms, static_cast<DeviceTotal*>(on_device));
  check_sum_step(cudaGetLastError());
  check_sum_step(cudaMemcpyAsync(&total, on_device, sizeof(total), cudaMemcpyDeviceToHost, stream));
  check_sum_step(cudaStreamSynchronize(stream));
  result.merge_digits(total.words, total.non_finite);
  return result;
}

}  // namespace detail

/// The sum of floats or doubles in GPU memory, as an accumulator to merge or to round.
/// These functions wait for the stream, and throw std::runtime_error if CUDA fails.
template <class T>
ExactSum device_exact_sum(const T* values, std::int64_t count, cudaStream_t stream = nullptr) {
  return detail::accumulate_on_device(detail::Terms<T, 1>{{values}, count}, stream);
}

template <class T>
ExactDot device_exact_dot(const T* x, const T* y, std::int64_t count, cudaStream_t stream = nullptr) {
  return detail::accumulate_on_device(detail::Terms<T, 2>{{x, y}, count}, stream);
}

/// Correctly rounded.
template <class T>
T device_sum(const T* values, std::int64_t count, cudaStream_t stream = nullptr) {
  return device_exact_sum(values, count, stream).template value<T>();
}

template <class T>
T device_dot(const T* x, const T* y, std::int64_t count, cudaStream_t stream = nullptr) {
  return device_exact_dot(x, y, count, stream).template value<T>();
}

}  // namespace isobit
