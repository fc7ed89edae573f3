#pragma once

#include <cmath>
#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"

namespace isobit::flow {

/// The weighted sum of one or two arrays. Kernels form it as they read, which saves a pass over memory.
struct Blend {
  const double* first = nullptr;
  const double* second = nullptr;
  double first_weight = 0;
  double second_weight = 0;

  ISOBIT_INLINE double operator[](std::int64_t index) const {
    const double value = first_weight * first[index];
    return second == nullptr ? value : std::fma(second_weight, second[index], value);
  }
  ISOBIT_INLINE Blend times(double factor) const {
    return {first, second, first_weight * factor, second_weight * factor};
  }
};

}  // namespace isobit::flow
