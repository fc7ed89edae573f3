#include "arithmetic/on_gpu.hpp"
#include "isobit/arithmetic/device_sum.cuh"
#include "isobit/compute/buffer.hpp"

namespace isobit::test {
namespace {

template <class T>
Buffer<T> uploaded(const std::vector<T>& values) {
  return {Device::gpu(), std::span(values)};
}

__global__ void add_and_merge(const double* values, std::size_t count, double* result) {
  ExactSum halves[2];
  for (std::size_t i = 0; i < count; ++i) halves[i % 2].add(values[i]);
  halves[0].merge(halves[1]);
  *result = halves[0].value();
}

}  // namespace

double sum_on_gpu(const std::vector<double>& x) { return device_sum(uploaded(x).data(), std::ssize(x)); }
float sum_on_gpu(const std::vector<float>& x) { return device_sum(uploaded(x).data(), std::ssize(x)); }

double dot_on_gpu(const std::vector<double>& x, const std::vector<double>& y) {
  return device_dot(uploaded(x).data(), uploaded(y).data(), std::ssize(x));
}

float dot_on_gpu(const std::vector<float>& x, const std::vector<float>& y) {
  return device_dot(uploaded(x).data(), uploaded(y).data(), std::ssize(x));
}

double sum_in_kernel(const std::vector<double>& x) {
  const Buffer<double> values = uploaded(x);
  Buffer<double> result(Device::gpu(), 1);
  add_and_merge<<<1, 1>>>(values.data(), x.size(), result.data());
  return result.to_vector()[0];
}

}  // namespace isobit::test
