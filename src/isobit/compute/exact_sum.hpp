#pragma once

#include <cstdint>

#include "isobit/arithmetic/exact_sum.hpp"
#include "isobit/compute/device.hpp"

namespace isobit {

/// The total of values in the device's memory, not yet rounded, so that slabs can merge theirs.
ExactSum exact_total(const Device& device, const double* values, std::int64_t count);

/// The correctly rounded sum of values in the device's memory.
inline double exact_sum(const Device& device, const double* values, std::int64_t count) {
  return exact_total(device, values, count).value();
}

namespace gpu {
ExactSum exact_total(const double* values, std::int64_t count);
}

}  // namespace isobit
