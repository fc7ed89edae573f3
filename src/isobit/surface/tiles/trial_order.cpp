#include "isobit/surface/tiles/trial_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace isobit::surface {

std::uint32_t* TrialOrder::begin(const DrawnTrials& batch) {
  batch_ = &batch;
  if (const std::size_t needed = batch.count() + 16; keys_.size() < needed) {
    keys_.resize(needed + needed / 8);
    spare_keys_.resize(keys_.size());
    entries_.resize(keys_.size());
    list_.resize(keys_.size());
  }
  return list_.data();
}

ISOBIT_INLINE TrialOrder::Key TrialOrder::enter(const DrawnTrials::Arrays& trials, std::uint32_t number) {
  const std::size_t at = list_[number];
  entries_[number] = {trials.places[at], trials.words.b[at],
                      Dice{trials.words.d[at]} << 32 | trials.words.c[at]};
  return first_key(trials.ticks[at]) | number;
}

bool TrialOrder::comes_before(Key key, Key other) const {
  if (tick(key) != tick(other)) return key < other;
  return batch_->patch_and_index(list_[entry(key)]) < batch_->patch_and_index(list_[entry(other)]);
}

void TrialOrder::add_after(const Key* current, int at) {
  list_[count_] = at;
  const Key key = enter(batch_->arrays(), count_);
  if (!comes_before(*current, key)) return;
  Key* end = keys_.data() + count_++;
  Key* place = std::partition_point(&keys_[current - keys_.data()], end,
                                    [&](Key other) { return comes_before(other, key); });
  std::copy_backward(place, end + 1, end + 2);
  *place = key;
}

// Ticks are uniform, so two counting passes on their top bits leave little for an insertion sort.
void TrialOrder::sort(int count, int first_slot, int slots) {
  count_ = count;
  Key* keys = keys_.data();
  keys[count] = first_key(DrawnTrials::kDropped);
  Key* spare = spare_keys_.data();
  const int digit_bits =
      std::clamp((static_cast<int>(std::bit_width(static_cast<unsigned>(count))) + 6) / 2, 3, 11);
  const std::uint32_t mask = (1U << digit_bits) - 1;
  const int low_shift = 32 + kTimeBits + static_cast<int>(std::bit_width(slots - 1U)) - 2 * digit_bits;
  const Key origin = first_key(first_slot << kTimeBits);
  const auto low_digit = [&](Key key) { return (key - origin) >> low_shift & mask; };
  const auto high_digit = [&](Key key) { return (key - origin) >> (low_shift + digit_bits); };
  std::array<std::uint32_t, 2048> low_starts;
  std::array<std::uint32_t, 2048> high_starts;
  std::fill_n(low_starts.begin(), mask + 1, 0);
  std::fill_n(high_starts.begin(), mask + 1, 0);
  const DrawnTrials::Arrays trials = batch_->arrays();
  for (int index = 0; index < count; ++index) {
    const Key key = keys[index] = enter(trials, index);
    ++low_starts[low_digit(key)];
    ++high_starts[high_digit(key)];
  }
  std::uint32_t low_total = 0;
  std::uint32_t high_total = 0;
  for (std::uint32_t bucket = 0; bucket <= mask; ++bucket) {
    low_total += std::exchange(low_starts[bucket], low_total);
    high_total += std::exchange(high_starts[bucket], high_total);
  }
  for (int index = 0; index < count; ++index) spare[low_starts[low_digit(keys[index])]++] = keys[index];
  for (int index = 0; index < count; ++index) keys[high_starts[high_digit(spare[index])]++] = spare[index];
  for (int index = 1; index < count; ++index) {
    if (tick(keys[index - 1]) < tick(keys[index])) continue;
    for (int at = index; at > 0 && comes_before(keys[at], keys[at - 1]); --at)
      std::swap(keys[at], keys[at - 1]);
  }
}

}  // namespace isobit::surface
