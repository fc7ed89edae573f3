#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/trials.hpp"

namespace isobit::surface {

/// The asynchronous trials of a tile in their order, for one thread to apply in turn.
class SortedTrials {
 public:
  /// What it takes to see whether a trial may fit.
  struct Entry {
    int offset;
    int process;
  };
  /// The rest of it.
  struct Details {
    Dice dice;
    int slot;
    bool in_core;
  };

  /// Calls `apply(entry, details)` for each trial of the window, where `details()` returns them, and a little
  /// earlier `prepare(entry)`. Returns how many trials lay in the core.
  template <class Prepare, class Apply>
  ISOBIT_INLINE std::uint32_t for_each(const TileWork& work, const Prepare& prepare, const Apply& apply) {
    begin_tile(work);
    for (int slot = 0; slot < work.window.slots(); slot += slots_per_batch_) {
      const int count = sort_batch(work, slot);
      const Entry* entries = entries_.data();
      const std::uint64_t* keys = keys_.data();
      const Words words = words_;
      for (int index = 0; index < count; ++index) {
        prepare(entries[index + kLookAhead]);
        apply(entries[index], [&] {
          const auto drawn = static_cast<std::uint32_t>(keys[index]);
          return Details{Dice{words.d[drawn]} << 32 | words.c[drawn], static_cast<int>(keys[index] >> (32 + kTimeBits)),
                         words.places[drawn] >> 31 != 0};
        });
      }
    }
    return core_trials_;
  }

 private:
  static constexpr int kLookAhead = 8;

  /// An array for each word of a batch's random numbers, and for what is made of them.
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

  void begin_tile(const TileWork& work);
  void make_room(int count);
  int sort_batch(const TileWork& work, int first_slot);
  int count_trials(const TileWork& work, int first_slot, int slots);
  /// Calls `visit(patch, slot, index, at)` for trial `index` of each patch in each slot, which is the batch's
  /// `at`-th, and for some more that later calls overwrite.
  template <class Visit>
  void for_each_ticket(int first_slot, int slots, const Visit& visit) const;
  void draw(const TileWork& work, int first_slot, int slots, int count);
  template <int kAxes>
  void place(const TileWork& work, int first_slot, int slots);
  /// A trial's patch over its index, which break ties.
std::uint64_t ticket_of(std::uint64_t key) const;
int sort(int drawn, int first_slot, int slots);

  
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
  std::vector<Entry> entries_;
};

}  // namespace isobit::surface
