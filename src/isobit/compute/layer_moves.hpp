#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "isobit/compute/device.hpp"

namespace isobit {

/// The `count` bytes from `first` in every `period` bytes of a layer: one member of each cell, say.
struct Stripe {
  std::size_t period = 0;
  std::size_t first = 0;
  std::size_t count = 0;

  template <class T>
  static Stripe of(std::size_t period, std::size_t first, std::size_t count) {
    return {period * sizeof(T), first * sizeof(T), count * sizeof(T)};
  }
};

/// Brings each rank a range of a grid's layers from the slabs that hold them: its halos, say, or all of a
/// coarse grid. Making the plan and running it both take every rank.
class LayerMoves {
 public:
  /// The part of a layer that will be read, by its number in the grid. It is the same on all ranks.
  using Needed = std::function<Stripe(int layer)>;

  /// This rank holds `held` and wants `count` layers from `first`. Those beyond the ends of the axis wrap
  /// round if it is periodic, any number of times, and are otherwise left as they are.
  LayerMoves(const Ranks& ranks, const Slab& held, int first, int count, bool periodic);

  /// The pointers are to the first layer held and the first wanted, in the device's memory. They may be
  /// into one array, as with halos, where the layers held are already in place.
  /// With `needed`, the rest of each layer may be brought or left as it is. `meanwhile` is as for
  /// Ranks::exchange.
  void run(const Device& device, const void* held, void* wanted, std::size_t layer_bytes,
           const Needed& needed = {}, const Chore& meanwhile = {}) const;

 private:
  /// `first` counts from the start of the grid, `from` from the sender's first layer held, and `to` from the
  /// receiver's first wanted.
  struct Move {
    int other_rank;
    int first;
    int from;
    int to;
    int count;
  };

  struct Parcel;

  static std::vector<Parcel> parcels(const std::vector<Move>& moves, int Move::* place, const Device& device,
                                     std::size_t layer_bytes, const Needed& needed);

  Ranks ranks_;
  std::vector<Move> own_;
  std::vector<Move> outgoing_;
  std::vector<Move> incoming_;
};

}  // namespace isobit
