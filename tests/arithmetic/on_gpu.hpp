#pragma once

#include <cstdint>
#include <vector>

namespace isobit::test {

/// What all 2^32 arguments of a float function give.
struct FloatSweep {
  std::uint64_t digest;
  float worst_argument;  ///< where the result lies furthest from CUDA's double function
};

/// The library on the GPU, as one set of compiler flags builds it.
struct GpuBuild {
  const char* flags;
  std::vector<std::uint64_t> (*sample_shares)(int function, std::uint32_t count);
  FloatSweep (*sweep_floats)(int function);
  bool (*passes_self_check)();
};

GpuBuild build_without_contraction();
GpuBuild build_with_fast_math();

double sum_on_gpu(const std::vector<double>& x);
float sum_on_gpu(const std::vector<float>& x);
double dot_on_gpu(const std::vector<double>& x, const std::vector<double>& y);
float dot_on_gpu(const std::vector<float>& x, const std::vector<float>& y);
/// With ExactSum inside a kernel of the user's own.
double sum_in_kernel(const std::vector<double>& x);

}  // namespace isobit::test
