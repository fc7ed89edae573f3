#pragma once

#include <cuda_runtime.h>

#include <string>

#include "isobit/compute/errors.hpp"

namespace isobit::gpu {

/// Throws unless a CUDA call succeeded. `action` completes "the GPU failed to ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would be blamed for it
  throw GpuError(std::string("the GPU failed to ") + action + ": " + cudaGetErrorString(status));
}

}  // namespace isobit::gpu
