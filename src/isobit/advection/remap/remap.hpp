#pragma once

#include <vector>

#include "isobit/advection/remap/portion.hpp"
#include "isobit/compute/buffer.hpp"

namespace isobit::advection {

struct Workspace;

/// How many doubles this processor and this build take at once: 4 or 8.
int most_lanes();

/// Makes sweeps of order 5, 7, 9 or 11 on a device.
class Remapper {
 public:
  Remapper(const Device& device, int order, int lanes = most_lanes());
  ~Remapper();

  /// On a GPU, the portion must be all of the sweep.
  void move(const Portion& portion, const Sweep& sweep);
  void move(const Portion& portion, const Sweep& sweep, const Ride& ride);
  /// Whether a cell has folded since the last call, which voids what its sweep wrote. It waits for a GPU.
  bool take_fold();

 private:
  template <class Remap>
  void run(const Portion& portion, const Remap& remap);
  template <template <int> class Remap, class... Members>
  void run_at_order(const Portion& portion, const Members&... members);

  Device device_;
  int order_;
  int lanes_;
  Buffer<int> folded_;
  std::vector<Workspace> workspaces_;
};

/// Sets `folded`, which is on the GPU, if an update fails.
template <class Remap>
void remap_on_gpu(const Remap& remap, int* folded);

}  // namespace isobit::advection
