#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/trials.hpp"

namespace isobit::surface {

/// The asynchronous trials of a tile in a batch of slots, by slot and patch, as an array for each of their
/// parts. Vector instructions draw them.
class DrawnTrials {
 public:
  static constexpr std::uint32_t kDropped = ~0U;
  static constexpr std::uint32_t kInCore = 1U << 31;

  struct Arrays {
    /// `b` picks the process, and `c` and `d` are the dice. `a` is free for the caller's use.
    CounterArrays words;
    /// In the window, or kDropped for a trial that lies outside it or the tile, and for a vector's
    /// worth after the last.
    std::uint32_t* ticks = nullptr;
    /// A trial's offset, under kInCore. It is 0 for one that is dropped.
    std::uint32_t* places = nullptr;
    /// What to add to its process, as in SiteMap.
    std::uint32_t* variants = nullptr;
  };

  /// Returns how many slots a batch of about so many trials has.
  int begin_tile(const TileWork& work, int trials_per_batch);
  void draw(const TileWork& work, int first_slot, int slots);

  int count() const { return starts_[pairs_]; }
  const Arrays& arrays() const { return arrays_; }
  /// How many lie in the core and come before a tick.
  std::uint32_t in_core_before(std::uint32_t tick) const;
  /// What orders trials of the same tick.
  std::pair<std::uint32_t, int> patch_and_index(std::uint32_t at) const;

 private:
  void make_room(int count);
  void count_trials(const TileWork& work, int first_slot, int slots);
  /// Calls `visit(patch, slot, index, at)` for trial `index` of each patch in each slot, which is the batch's
  /// `at`-th, and for some more that later calls overwrite.
  template <class Visit>
  void for_each_ticket(int first_slot, int slots, const Visit& visit) const;
  template <int kAxes, bool kWraps>
  void place(const TileWork& work, int first_slot, int slots) const;

  std::vector<Patch> patches_;
  /// Where the trials of each patch in each slot begin, and how many such pairs there are.
  std::vector<int> starts_;
  int pairs_ = 0;
  std::vector<std::uint32_t> storage_;
  std::size_t room_ = 0;
  Arrays arrays_;
};

}  // namespace isobit::surface
