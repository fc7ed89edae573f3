#pragma once

#include <cstdint>
#include <vector>

#include "isobit/surface/tiles/drawn_trials.hpp"

namespace isobit::surface {

/// Some of a batch's trials, in the order in which they are applied.
class TrialOrder {
 public:
  /// A trial's tick over the number of its Entry.
  using Key = std::uint64_t;
  /// What applying a trial takes of its batch, close together.
  struct Entry {
    std::uint32_t place;
    std::uint32_t word_b;
    Dice dice;

    std::uint32_t offset() const { return place & ~DrawnTrials::kInCore; }
    bool in_core() const { return place >= DrawnTrials::kInCore; }
  };

  static Key first_key(std::uint32_t tick) { return Key{tick} << 32; }
  static std::uint32_t tick(Key key) { return static_cast<std::uint32_t>(key >> 32); }
  static std::uint32_t entry(Key key) { return static_cast<std::uint32_t>(key); }

  /// Returns room for the caller to list trials of the batch, and one more.
  std::uint32_t* begin(const DrawnTrials& batch);
  /// Sorts the first `count` of that list, which lie in those slots.
  void sort(int count, int first_slot, int slots);
  /// Adds a trial in its place, unless that is before `current`.
  void add_after(const Key* current, int at);

  /// Both stay in place until the next `begin`. One key that is later than any trial's follows the last, and
  /// a few more can be read and have entries.
  const Key* keys() const { return keys_.data(); }
  const Entry* entries() const { return entries_.data(); }

 private:
  Key enter(const DrawnTrials::Arrays& trials, std::uint32_t number);
  bool comes_before(Key key, Key other) const;

  const DrawnTrials* batch_ = nullptr;
  /// For each entry, its trial's place in the batch.
  std::vector<std::uint32_t> list_;
  std::vector<Entry> entries_;
  std::vector<Key> keys_;
  std::vector<Key> spare_keys_;
  int count_ = 0;
};

}  // namespace isobit::surface
