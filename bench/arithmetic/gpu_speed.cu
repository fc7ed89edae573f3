// Prints picoseconds per element for CUDA's functions and isobit's, and the bandwidth of sums beside CUB's.

#include <algorithm>
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <functional>

#include "arithmetic/functions.hpp"
#include "isobit/arithmetic/device_sum.cuh"
#include "isobit/compute/buffer.hpp"
#include "isobit/compute/cuda_check.cuh"

namespace {

using isobit::Buffer;
using isobit::Device;
using isobit::gpu::check;

constexpr unsigned kBlock = 256;

double median_seconds(const std::function<void()>& work) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start), "make an event");
  check(cudaEventCreate(&stop), "make an event");
  std::vector<float> milliseconds(11);
  for (float& elapsed : milliseconds) {
    cudaEventRecord(start);
    work();
    check(cudaGetLastError(), "launch a kernel");
    cudaEventRecord(stop);
    check(cudaEventSynchronize(stop), "run a kernel");
    cudaEventElapsedTime(&elapsed, start, stop);
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  std::ranges::sort(milliseconds);
  return 1e-3 * milliseconds[5];
}

// Uniform between low and high, times a random power of two up to 2^spread either way.
template <class T>
__global__ void fill(T* values, double low, double high, int spread, unsigned seed) {
  const unsigned i = blockIdx.x * kBlock + threadIdx.x;
  const isobit::PhiloxWords random = isobit::philox(seed, {i, 0, 0, 0});
  const double unit = 0x1p-32 * (random.a + 0x1p-32 * random.b);
  values[i] = ldexp(low + (high - low) * unit, static_cast<int>(random.c % (2 * spread + 1)) - spread);
}

template <class T>
Buffer<T> random_values(unsigned count, double low, double high, int spread, unsigned seed) {
  Buffer<T> values(Device::gpu(), count);
  fill<<<count / kBlock, kBlock>>>(values.data(), low, high, spread, seed);
  return values;
}

// With one repeat this is a pass over an array; with many, memory no longer counts.
template <class Function, class T>
__global__ void apply(const T* x, const T* y, T* result, int repeats, T step) {
  const unsigned i = blockIdx.x * kBlock + threadIdx.x;
  T first = x[i];
  T second = Function::kBinary ? y[i] : 0;
  T total = 0;
#pragma unroll 2
  for (int repeat = 0; repeat < repeats; ++repeat, first += step, second += step)
    total += Function::at(first, second);
  result[i] = total;
}

template <class Theirs, class Ours, class T>
void time_function(const char* name, double low, double high) {
  constexpr unsigned kCount = 1 << 26;
  const Buffer<T> x = random_values<T>(kCount, low, high, 0, 1);
  const Buffer<T> y = random_values<T>(kCount, -high, high, 0, 2);
  Buffer<T> result(Device::gpu(), kCount);
  std::printf("%s%s", name, sizeof(T) == 4 ? "f" : "");
  for (const int repeats : {1, 64}) {
    for (const auto kernel : {apply<Theirs, T>, apply<Ours, T>}) {
      const double seconds = median_seconds([&] {
        kernel<<<kCount / kBlock / repeats, kBlock>>>(x.data(), y.data(), result.data(), repeats, 0);
      });
      std::printf(" %.2f", 1e12 * seconds / kCount);
    }
  }
  std::puts("");
}

#define WRAP(Name, binary, call)                        \
  struct Name {                                         \
    static constexpr bool kBinary = binary;             \
    template <class T>                                  \
    static __device__ T at(T x, [[maybe_unused]] T y) { \
      return call;                                      \
    }                                                   \
  };
#define UNARY(name, low, high) WRAP(Theirs##name, false, ::name(x)) WRAP(Ours##name, false, isobit::name(x))
#define BINARY(name, low, high) \
  WRAP(Theirs##name, true, ::name(x, y)) WRAP(Ours##name, true, isobit::name(x, y))
ISOBIT_FUNCTIONS(UNARY, BINARY)

template <class T>
void time_functions() {
#define TIME(name, low, high) time_function<Theirs##name, Ours##name, T>(#name, low, high);
  ISOBIT_FUNCTIONS(TIME, TIME)
}

// Gigabytes a second for CUB's sum, the exact sum and the exact dot product. Each brings its result to the
// host.
template <class T>
void time_sums(const char* name, int log_count, int spread) {
  const unsigned count = 1U << log_count;
  const Buffer<T> x = random_values<T>(count, -1, 1, spread, 1);
  const Buffer<T> y = random_values<T>(count, -1, 1, spread, 2);
  Buffer<T> total(Device::gpu(), 1);
  std::size_t bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, bytes, x.data(), total.data(), count), "plan a sum");
  Buffer<char> scratch(Device::gpu(), bytes);
  const auto rate = [&](const std::function<void()>& work) {
    return 1e-9 * sizeof(T) * count / median_seconds(work);
  };
  std::printf("sum-%s-2^%d %.0f %.0f %.0f\n", name, log_count, rate([&] {
                check(cub::DeviceReduce::Sum(scratch.data(), bytes, x.data(), total.data(), count), "sum");
                total.to_vector();
              }),
              rate([&] { isobit::device_sum(x.data(), count); }),
              2 * rate([&] { isobit::device_dot(x.data(), y.data(), count); }));
}

}  // namespace

int main() try {
  std::puts(Device::gpu().name().c_str());
  time_functions<double>();
  time_functions<float>();
  time_sums<double>("uniform", 27, 0);
  time_sums<double>("600-decades", 27, 997);
  time_sums<double>("uniform", 20, 0);
  time_sums<float>("floats", 27, 0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
