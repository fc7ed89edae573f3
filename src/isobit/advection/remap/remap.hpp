#pragma once

#include "isobit/advection/remap/sweep.hpp"
#include "isobit/compute/buffer.hpp"

namespace isobit::advection {

/// Makes sweeps of order 5, 7, 9 or 11 on a device.
class Remapper {
 public:
  Remapper(const Device& device, int order) : device_(device), order_(order), folded_(device, 1) {}

  /// Returns false if a cell would fold. Whatever the sweep wrote is then void.
  bool move(const Sweep& sweep);
  void move(const Sweep& sweep, const Ride& ride);

 private:
  Device device_;
  int order_;
  Buffer<int> folded_;
};

/// Sets `folded`, which is on the GPU, if an update fails.
template <class Remap>
void remap_on_gpu(const Remap& remap, int* folded);

}  // namespace isobit::advection
