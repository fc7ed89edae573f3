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
  struct Entry {
    int offset;
    std::uint16_t process;
    std::uint8_t slot;
    bool in_core;
    Dice dice;
  };

  /// Calls `apply(entry)` for each trial of the window, and returns how many lay in the core.
  template <class Apply>
  std::uint32_t for_each(const TileWork& work, const Apply& apply) {
    begin_tile(work);
    for (int slot = 0; slot < work.window.slots(); slot += slots_per_batch_) {
      const std::span<const std::uint64_t> order = sort_batch(work, slot);
      const Entry* entries = entries_.data();
      for (const std::uint64_t key : order) apply(entries[static_cast<std::uint32_t>(key)]);
    }
    return core_trials_;
  }

 private:
  void begin_tile(const TileWork& work);
  /// Keys: a trial's tick over its index in `entries_`.
  std::span<const std::uint64_t> sort_batch(const TileWork& work, int first_slot);
  int issue_tickets(const TileWork& work, int first_slot, int slots);
  void draw(const TileWork& work, int count);
  template <int kAxes>
  int place(const TileWork& work, int count);
  void sort(int count, int first_slot, int slots);

  std::vector<Patch> patches_;
  int slots_per_batch_ = 1;
  std::uint32_t core_trials_ = 0;
  // For each patch in each slot of a batch.
  std::vector<std::uint32_t> batch_patches_;
  std::vector<std::uint32_t> batch_slots_;
  std::vector<int> counts_;
  // For each trial of a batch.
  std::vector<std::uint32_t> patch_numbers_;
  std::vector<std::uint32_t> patch_indices_;
  std::vector<std::uint32_t> slots_and_indices_;
  std::vector<std::uint32_t> words_;
  std::vector<Entry> entries_;
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> spare_keys_;
};

}  // namespace isobit::surface
