#pragma once

#include "isobit/compute/device.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/compute/segments.hpp"

namespace isobit {

/// Defined in launch.cuh. A module's .cu file instantiates it for each of its kernels:
///
///     template void launch_on_gpu(const Extent&, const advection::Remap&);
template <class Kernel>
void launch_on_gpu(const Extent& extent, const Kernel& kernel);

namespace detail {

// The kernel is copied so that the compiler knows that its stores leave the kernel's own members alone.
template <class Kernel>
void run_segment(const Kernel kernel, const Segment segment) {  // NOLINT(performance-unnecessary-value-param)
  const int last = segment.first + segment.count;
  ISOBIT_INDEPENDENT_ITEMS
  for (int i = segment.first; i < last; ++i) kernel(i, segment.j, segment.k);
}

}  // namespace detail

/// Calls `kernel(i, j, k)` once for each item of `extent`, in any order and many at once, so no item may
/// read what another writes. A kernel is a small struct of numbers and pointers into buffers, with an
/// `ISOBIT_INLINE void operator()(int i, int j, int k) const`. On a GPU the call returns before the work
/// ends.
template <class Kernel>
void launch(const Device& device, const Extent& extent, const Kernel& kernel) {
  if (extent.size() == 0) return;
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return launch_on_gpu(extent, kernel);
  }
  detail::for_each_segment(device.threads(), extent, [&kernel](std::int64_t, const detail::Segment& segment) {
    detail::run_segment(kernel, segment);
  });
}

}  // namespace isobit
