#pragma once

#include "isobit/advection/remap/cpu/band.hpp"

namespace isobit::advection {

/// The bands of one thread, and the sweep as lanes see it through them.
class Staging {
 public:
  /// For the cells from `first` up to `last` of each line of the bundle. `ride` is null for the density. All
  /// must outlive their use.
  void start(const Bundle& bundle, const Sweep& sweep, const Ride* ride, int order, int first, int last);

  /// Copies all that `count` faces from `first` can reach, and points `staged` and `piece` at it.
  /// Returns false if they come from too far for that to pay, or their speeds are not finite.
  bool stage(int first, int count, Sweep& staged, Ride* staged_ride, Piece& piece);

 private:
  void aim_ahead(int last, Piece& piece) const;
  bool stage_speeds(int first, int last);
  bool is_near() const { return span_.high - span_.low <= farthest_; }

  const Bundle* bundle_ = nullptr;
  const Sweep* sweep_ = nullptr;
  const Ride* ride_ = nullptr;
  int order_ = 0;
  std::array<int, 2> strip_{};
  double farthest_ = 0;
  Band::Span span_;  ///< of the speeds or displacements so far
  std::array<std::int64_t, kPieceSites / kMostLanes> offsets_{};
  std::array<int, 2> shape_of_offsets_{};
  Band speeds_;
  Band mass_;
  Band ratio_;
  Band displacements_;
  Band masses_below_;
};

}  // namespace isobit::advection
