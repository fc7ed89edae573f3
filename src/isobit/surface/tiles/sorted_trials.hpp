#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/trials.hpp"

namespace isobit::surface {

/// The asynchronous trials of a tile in their order, for one thread to apply in turn.
///
/// Most trials do not fit, and sorting them or branching on them would take most of the time. So a trial that
/// does not fit when its batch begins is put to sleep on the site that keeps it from fitting, and joins the
/// order only if that site is written before its time.
class SortedTrials {
 public:
  struct Entry {
    int offset;
    int process;
    Dice dice;
    int slot;
    bool in_core;
  };

  /// The sites around a cell of the tile, with writes that wake trials.
  struct WatchedSites {
    State* cell;
    SortedTrials* trials;
    /// A site's stamp lies this far after it.
    std::ptrdiff_t to_stamp;
    State stamp;

    unsigned read(int offset) const { return cell[offset]; }
    void write(int offset, unsigned state) const {
      cell[offset] = static_cast<State>(state);
      if (cell[offset + to_stamp] == stamp) [[unlikely]]
        trials->wake(cell + offset);
    }
  };

  /// Calls `apply(entry)` for each trial of the window, and returns how many lay in the core. If
  /// `lets_sleep`, all writes to the tile must go through `around`, and trials that cannot fit are left out.
  template <class Apply>
  ISOBIT_INLINE std::uint32_t for_each(const TileWork& work, bool lets_sleep, const Apply& apply) {
    begin_tile(work, lets_sleep);
    const State* sites = sites_;
    const std::ptrdiff_t row = work.job.tiling.strides[1];
    const std::ptrdiff_t to_stamp = work.job.room.second_sites - work.job.room.sites;
    for (int slot = 0; slot < work.window.slots(); slot += slots_per_batch_) {
      sort_batch(work, slot);
      const Words words = words_;
      for (current_ = 0; current_ < count_; ++current_) {
        if (lets_sleep && current_ + kLookAhead < count_) {
          const State* ahead =
              sites + (words.places[static_cast<std::uint32_t>(keys_[current_ + kLookAhead])] & ~kInCore);
          for (const std::ptrdiff_t step : {-row, std::ptrdiff_t{0}, row, to_stamp})
            __builtin_prefetch(ahead + step);
        }
        const std::uint64_t key = keys_[current_];
        const auto at = static_cast<std::uint32_t>(key);
        apply(Entry{static_cast<int>(words.places[at] & ~kInCore), static_cast<int>(words.b[at]),
                    Dice{words.d[at]} << 32 | words.c[at], static_cast<int>(key >> (32 + kTimeBits)),
                    words.places[at] >= kInCore});
      }
    }
    return core_trials_;
  }

  WatchedSites around(const TileWork& work, int offset) {
    return {work.sites() + offset, this, work.job.room.second_sites - work.job.room.sites, stamp_};
  }

 private:
  static constexpr int kLookAhead = 4;
  static constexpr std::uint32_t kInCore = 1U << 31;

  /// An array for each word of a batch's random numbers, and for what is made of them. Once used, `a` gives
  /// way to
  /// the site on which a trial sleeps, and `b` to its process.
  struct Words {
    std::uint32_t* a = nullptr;
    std::uint32_t* b = nullptr;
    std::uint32_t* c = nullptr;
    std::uint32_t* d = nullptr;
    std::uint32_t* ticks = nullptr;
    /// A trial's offset, under a bit for whether it is in the core.
    std::uint32_t* places = nullptr;

    void set(int index, const PhiloxWords& words) const {
      a[index] = words.a;
      b[index] = words.b;
      c[index] = words.c;
      d[index] = words.d;
    }
  };

  void begin_tile(const TileWork& work, bool lets_sleep);
  void make_room(int count);
  void sort_batch(const TileWork& work, int first_slot);
  int count_trials(const TileWork& work, int first_slot, int slots);
  /// Calls `visit(patch, slot, index, at)` for trial `index` of each patch in each slot, which is the batch's
  /// `at`-th, and for some more that later calls overwrite.
  template <class Visit>
  void for_each_ticket(int first_slot, int slots, const Visit& visit) const;
  void draw(const TileWork& work, int first_slot, int slots, int count);
  template <int kAxes>
  void place(const TileWork& work, int first_slot, int slots);
  void select(const TileWork& work);
  void sort(int first_slot, int slots);
  bool comes_before(std::uint64_t key, std::uint64_t other) const;
  void wake(const State* site);

  std::vector<Patch> patches_;
  int slots_per_batch_ = 1;
  std::uint32_t core_trials_ = 0;
  /// Where the trials of each patch in each slot of a batch begin, and how many such pairs there are.
  std::vector<int> starts_;
  int pairs_ = 0;
  std::vector<std::uint32_t> storage_;
  Words words_;
  /// A trial's tick over its place in the batch as drawn.
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> spare_keys_;
  /// How many trials the batch has, how many of them are in the order, and which is being applied.
  int drawn_ = 0;
  int count_ = 0;
  int current_ = 0;
  /// Null unless trials may sleep.
  const State* sites_ = nullptr;
  /// Marks the sites on which this batch's trials sleep. An old mark that looks the same only costs a search.
  State stamp_ = 0;
};

}  // namespace isobit::surface
