#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "isobit/compute/layer_moves.hpp"

namespace isobit::reactor {

/// A rank's part in the finest level.
Slab share_of(const Ranks& ranks, int layers);

/// A rank's part in a coarser level. It makes the layers whose first children it holds, so the other children
/// and parents are at most one layer into a halo. A small level is then gathered, and held whole by all.
class CoarseShare {
 public:
  /// `parents` is the coarse layer of every finer one. `work` is the number of values in the coarse level.
  CoarseShare(const Device& fine_device, const Slab& fine, std::span<const int> parents, std::int64_t work);

  /// Alone if the level is held whole.
  const Device& device() const { return device_; }
  const Slab& made() const { return made_; }
  Slab held() const { return gather_ ? Slab::whole(made_.total) : made_; }

  /// Brings in the layers that other ranks made, if the level is held whole. `values` is the first layer
  /// held.
  template <class T>
  void gather(T* values, std::int64_t layer_size) const {
    if (gather_) gather_->run(device_, values + made_.first * layer_size, values, layer_size * sizeof(T));
  }

 private:
  Device device_;
  Slab made_;
  std::optional<LayerMoves> gather_;
};

}  // namespace isobit::reactor
