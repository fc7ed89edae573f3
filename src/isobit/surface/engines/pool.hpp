#pragma once

#include <span>
#include <vector>

#include "isobit/surface/engines/planner.hpp"

namespace isobit::surface {

/// The most that a pool's slab may take.
inline constexpr double kMostPoolBytes = 128 << 20;

/// Ranks in a row whose slabs are so thin that tiles within them would be mostly halo. Each holds a copy of
/// all their slabs, takes its turn at tiles that span them, and hands the cores back to their owners.
/// Copying a site costs far less than its trials. A rank with a thick slab is a pool of one.
class Pool {
 public:
  /// The one that should be quickest, unless the schedule names one. It takes every rank.
  static Pool choose(const System& system, int threads, const Schedule& schedule);

  int size() const { return static_cast<int>(slabs_.size()); }
  Slab slab() const;
  /// It is the same for all in the pool. It takes every rank.
  TilePlan plan(const System& system, const Schedule& schedule) const;
  /// Whether all ranks have tiles to spare, and can run each other's. It takes every rank.
  bool lends(const TilePlan& plan) const;
  /// How many of the tiles fall to this rank, and the one with a number below that.
  std::int64_t tiles(const Tiling& tiling) const { return (tiling.tiles() + size() - 1 - seat_) / size(); }
  std::int64_t tile(std::int64_t number) const { return number * size() + seat_; }
  /// Completes the rank's own slab with the cores of the others' tiles. It takes the whole pool.
  void hand_back(const Tiling& tiling, State* states);

 private:
  struct Member {
    Slab slab;
    int threads;
  };
  /// `members` has all ranks, and `size` divides their number.
  Pool(const Ranks& ranks, std::span<const Member> members, int size);
  /// The rows of one seat's cores that lie in another's slab.
  std::vector<std::span<State>> rows(const Tiling& tiling, int worker, int owner, State* states) const;

  Ranks ranks_;
  int seat_;
  int threads_ = 0;
  /// By seat.
  std::vector<Slab> slabs_;
  std::vector<std::vector<State>> outgoing_;
  std::vector<std::vector<State>> incoming_;
};

}  // namespace isobit::surface
