#pragma once

#include <cstddef>
#include <vector>

#include "isobit/compute/device.hpp"

namespace isobit {

/// Brings each rank a range of a grid's layers from the slabs that hold them: its halos, say, or all of a
/// coarse grid. Making the plan and running it both take every rank.
class LayerMoves {
 public:
  /// This rank holds `held` and wants `count` layers from `first`. Those beyond the ends of the axis wrap
  /// round if it is periodic, any number of times, and are otherwise left as they are.
  LayerMoves(const Ranks& ranks, const Slab& held, int first, int count, bool periodic);

  /// The pointers are to the first layer held and the first wanted, in the device's memory. They may be
  /// into one array, as with halos, where the layers held are already in place.
  void run(const Device& device, const void* held, void* wanted, std::size_t layer_bytes) const;

 private:
  /// `from` counts from the sender's first layer held, and `to` from the receiver's first wanted.
  struct Move {
    int other_rank;
    int from;
    int to;
    int count;
  };

  Ranks ranks_;
  std::vector<Move> own_;
  std::vector<Move> outgoing_;
  std::vector<Move> incoming_;
};

}  // namespace isobit
