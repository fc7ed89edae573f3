#pragma once

// Compiled once for each set of flags.

#include "arithmetic/functions.hpp"
#include "arithmetic/on_gpu.hpp"
#include "isobit/arithmetic/self_check.hpp"
#include "isobit/compute/buffer.hpp"
#include "isobit/compute/gpu_runtime.hpp"

namespace isobit::test {

static __global__ void sample(int function, double low, double high, std::uint32_t count,
                              std::uint64_t* shares) {
  const std::uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) shares[index] = sample_share(function, index, low, high);
}

static __device__ double call_cuda(int function, double x) {
#define UNARY(name, low, high) \
  if (function-- == 0) return ::name(x);
  ISOBIT_UNARY_FUNCTIONS(UNARY)
#undef UNARY
  return 0;
}

// totals[1] holds the largest error above its argument, so that one atomic keeps both.
static __global__ void sweep(int function, unsigned long long* totals) {
  unsigned long long digest = 0;
  unsigned long long worst = 0;
  for (std::uint64_t word = blockIdx.x * blockDim.x + threadIdx.x; word < 1ULL << 32;
       word += gridDim.x * blockDim.x) {
    const auto x = detail::reinterpret<float>(static_cast<std::uint32_t>(word));
    const float ours = call(function, x, 0.0F);
    digest += digest_share(word, detail::bits(ours));
    const double close = call_cuda(function, detail::widen(x));
    const double ulp =
        ::fmax(0x1p-149, 0x1p-23 * detail::from_bits(detail::bits(close) & detail::kInfinityBits));
    const double error = ::fabs(detail::widen(ours) - close) / ulp;
    const bool agrees = detail::bits(ours) == detail::bits(detail::narrow_any(close));
    if (!agrees) worst = ullmax(worst, (detail::bits(::fabs(error)) >> 32 << 32) | word);
  }
  atomicAdd(&totals[0], digest);
  atomicMax(&totals[1], worst);
}

static __global__ void check_self(int* sound) { *sound = self_check() == nullptr ? 1 : 0; }

static GpuBuild this_build(const char* flags) {
  return {flags,
          [](int function, std::uint32_t count) {
            Buffer<std::uint64_t> shares(Device::gpu(), count);
            sample<<<count / 128 + 1, 128>>>(function, kFunctions[function].low, kFunctions[function].high,
                                             count, shares.data());
            gpu::check_launch();
            return shares.to_vector();
          },
          [](int function) {
            Buffer<unsigned long long> totals(Device::gpu(), 2);
            sweep<<<4096, 256>>>(function, totals.data());
            gpu::check_launch();
            const std::vector<unsigned long long> found = totals.to_vector();
            return FloatSweep{found[0], detail::reinterpret<float>(static_cast<std::uint32_t>(found[1]))};
          },
          [] {
            Buffer<int> sound(Device::gpu(), 1);
            check_self<<<1, 1>>>(sound.data());
            gpu::check_launch();
            return sound.to_vector()[0] == 1;
          }};
}

}  // namespace isobit::test
