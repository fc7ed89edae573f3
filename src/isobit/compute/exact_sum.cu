#include "isobit/arithmetic/device_sum.cuh"
#include "isobit/compute/errors.hpp"
#include "isobit/compute/exact_sum.hpp"

namespace isobit::gpu {

ExactSum exact_total(const double* values, std::int64_t count) {
  try {
    return device_exact_sum(values, count);
  } catch (const std::runtime_error& error) {
    throw RunError(error.what());
  }
}

}  // namespace isobit::gpu
