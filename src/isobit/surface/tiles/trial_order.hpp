#pragma once

#include <cstdint>
#include <vector>

#include "isobit/surface/tiles/drawn_trials.hpp"

namespace isobit::surface {

/// Some of a batch's trials, in the order in which they are applied.
class TrialOrder {
 public:
  /// A trial's tick over its place in the batch.
  using Key = std::uint64_t;

  static Key key(std::uint32_t tick, std::size_t at) { return Key{tick} << 32 | at; }
  static std::uint32_t tick(Key key) { return static_cast<std::uint32_t>(key >> 32); }
  static std::uint32_t at(Key key) { return static_cast<std::uint32_t>(key); }

  /// Returns room for the keys of all of them and a few more. It stays in place until the next call.
  Key* begin(const DrawnTrials& batch);
  /// Sorts the first `count` keys, whose trials lie in those slots. One that is later than any trial follows
  /// them.
  void sort(int count, int first_slot, int slots);
  /// Adds a key in its place, unless that is before `current`.
  void add_after(const Key* current, Key key);

 private:
  bool comes_before(Key key, Key other) const;

  const DrawnTrials* batch_ = nullptr;
  std::vector<Key> keys_;
  std::vector<Key> spare_keys_;
  int count_ = 0;
};

}  // namespace isobit::surface
