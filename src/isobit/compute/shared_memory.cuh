#pragma once

#include "isobit/compute/cuda_check.cuh"
#include "isobit/compute/gpu_runtime.hpp"

// For kernels that fill a multiprocessor's shared memory.
namespace isobit::gpu {

/// Of the GPU that this thread uses.
inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current()), "describe itself");
  return value;
}

inline int most_shared_bytes() { return attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

/// Always the most, as other threads may be starting the same kernel.
template <class... Arguments>
void allow_all_shared(void (*kernel)(Arguments...)) {
  cudaFuncAttributes own{};
  check(cudaFuncGetAttributes(&own, kernel), "describe a kernel");
  const int room = most_shared_bytes() - static_cast<int>(own.sharedSizeBytes);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room),
        "set aside shared memory");
}

}  // namespace isobit::gpu
