#pragma once

#include <algorithm>
#include <bit>

#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/compute/launch.hpp"

namespace isobit {
namespace detail {

inline constexpr int kBlockThreads = 256;

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    run_items(Extent extent, int first_j, int first_k, const __grid_constant__ Kernel kernel) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned j = first_j + blockIdx.y * blockDim.y + threadIdx.y;
  if (i < static_cast<unsigned>(extent.x) && j < static_cast<unsigned>(extent.y)) {
    kernel(static_cast<int>(i), static_cast<int>(j), static_cast<int>(first_k + blockIdx.z));
  }
}

// A block is a warp wide, which wastes least at the ends of rows, unless the box is too flat or narrow.
inline dim3 block_shape(const Extent& extent) {
  const unsigned width = std::min(32U, std::bit_ceil(static_cast<unsigned>(extent.x)));
  const unsigned height = std::min(kBlockThreads / width, std::bit_ceil(static_cast<unsigned>(extent.y)));
  return {kBlockThreads / height, height};
}

}  // namespace detail

template <class Kernel>
void launch_on_gpu(const Extent& extent, const Kernel& kernel) {
  constexpr std::int64_t kMostBlocks = 65535;  // CUDA's limit along y and z
  const dim3 block = detail::block_shape(extent);
  for (std::int64_t k = 0; k < extent.z; k += kMostBlocks) {
    for (std::int64_t j = 0; j < extent.y; j += kMostBlocks * block.y) {
      const dim3 grid(pieces<unsigned>(extent.x, block.x),
                      std::min(kMostBlocks, pieces<std::int64_t>(extent.y - j, block.y)),
                      std::min(kMostBlocks, extent.z - k));
      detail::run_items<<<grid, block>>>(extent, static_cast<int>(j), static_cast<int>(k), kernel);
      gpu::check_launch();
    }
  }
}

}  // namespace isobit
