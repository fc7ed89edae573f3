#include "isobit/surface/tiles/sorted_trials.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace isobit::surface {
namespace {

// A batch's arrays should stay in the first-level cache.
constexpr int kTrialsPerBatch = 1024;
// A patch's trials are handled this many at a time, needed or not, so that loops vectorise and seldom repeat.
constexpr int kTicketsAtOnce = 16;
constexpr std::uint32_t kDropped = ~0U;

}  // namespace

void SortedTrials::begin_tile(const TileWork& work) {
  const Patches patches(work.job.tiling, work.tile, work.job.dynamics.patch_bits);
  patches_.resize(patches.count());
  for (int index = 0; index < patches.count(); ++index) patches_[index] = patches[index];
  
  slots_per_batch_ = std::clamp(kTrialsPerBatch / kTrialsPerPatch / patches.count(), 1, work.window.slots());
  starts_.resize(patches_.size() * slots_per_batch_ + 1);
  core_trials_ = 0;
}

void SortedTrials::make_room(int count) {
  const std::size_t needed = count + kTicketsAtOnce + kCountersAtOnce;
  if (keys_.size() >= needed) return;
  // An odd number of cache lines each, or the arrays would share the cache's sets.
  const std::size_t size = (needed + needed / 8) / 32 * 32 + 48;
  storage_.resize(6 * size);
  std::uint32_t* first = storage_.data();
  words_ = {first, first + size, first + 2 * size, first + 3 * size, first + 4 * size, first + 5 * size};
  keys_.resize(size);
  spare_keys_.resize(size);
  entries_.resize(size);
}

int SortedTrials::count_trials(const TileWork& work, int first_slot, int slots) {
  const int pairs = pairs_ = slots * static_cast<int>(patches_.size());
  make_room(pairs);
  const Words words = words_;
  const Random random = work.job.dynamics.random;
  for (int slot = first_slot, at = 0; slot < first_slot + slots; ++slot) {
    const std::uint64_t number = work.window.slot(slot);
    for (const Patch& patch : patches_) words.set(at++, random.counter(Purpose::kTrialCount, number, patch.number, 0));
  }
  draw_words(words.a, words.b, words.c, words.d, pairs);
  int* ends = starts_.data() + 1;
#pragma GCC ivdep
  for (int pair = 0; pair < pairs; ++pair) ends[pair] = poisson_count(words.a[pair]);
  std::inclusive_scan(ends, ends + pairs, ends);
  return starts_[pairs];
}

template <class Visit>
ISOBIT_INLINE void SortedTrials::for_each_ticket(int first_slot, int slots, const Visit& visit) const {
  const int* starts = starts_.data();
  for (int slot = first_slot; slot < first_slot + slots; ++slot) {
for (Patch patch : patches_) {
      const int at = *starts++;
const int count = *starts - at;
      for (int done = 0; done == 0 || done < count; done += kTicketsAtOnce) {
#pragma GCC ivdep
#pragma GCC unroll 1
        for (int index = done; index < done + kTicketsAtOnce; ++index) visit(patch, slot, index, at + index);
      }
      
    }
  }
}

void SortedTrials::draw(const TileWork& work, int first_slot, int slots, int count) {
  make_room(count);
  Words words = words_;
  Random random = work.job.dynamics.random;
  Window window = work.window;
  for_each_ticket(first_slot, slots, [&](const Patch& patch, int slot, int index, int at) {
    words.set(at, random.counter(Purpose::kTrial, window.slot(slot), patch.number, index));
  });
  draw_words(words.a, words.b, words.c, words.d, count);
}

template <int kAxes>
void SortedTrials::place(const TileWork& work, int first_slot, int slots) {
  // Copies, which the compiler can keep in registers.
  Tiling tiling = work.job.tiling;
  Tile tile = work.tile;
  Window window = work.window;
  Cell bits = work.job.dynamics.patch_bits;
  Words words = words_;
  for_each_ticket(first_slot, slots, [&](const Patch& patch, int slot, int /*index*/, int at) {
    Trial trial{words.a[at]};
    const std::uint32_t tick = slot << kTimeBits | trial.time();
    Cell cell = trial.cell(bits);
    bool is_live = patch.place<kAxes>(cell);
    is_live &= window.holds(tick);
    words.ticks[at] = is_live ? tick : kDropped;
    words.places[at] = tiling.offset(cell) | (tiling.in_core<kAxes>(tile, cell) ? 1U << 31 : 0);
  });
}

std::uint64_t SortedTrials::ticket_of(std::uint64_t key) const {
  const auto at = static_cast<int>(key & ~0U);
  const std::size_t pair = std::upper_bound(starts_.begin(), starts_.begin() + pairs_, at) - starts_.begin() - 1;
  return std::uint64_t{patches_[pair % patches_.size()].number} << 32 | (at - starts_[pair]);
}

// Ticks are uniform, so two counting passes on their top bits leave little for an insertion sort.
int SortedTrials::sort(int drawn, int first_slot, int slots) {
  const Words words = words_;
  std::uint64_t* keys = keys_.data();
  std::uint64_t* spare = spare_keys_.data();
  std::uint32_t core_trials = 0;
for (int index = 0; index < drawn; ++index) core_trials += (words.places[index] & ~words.ticks[index]) >> 31;
  core_trials_ += core_trials;

  const int digit_bits = std::clamp((static_cast<int>(std::bit_width(static_cast<unsigned>(drawn))) + 5) / 2, 4, 11);
  const std::uint32_t mask = (1U << digit_bits) - 1;
  const int low_shift = kTimeBits + static_cast<int>(std::bit_width(slots - 1U)) - 2 * digit_bits;
  const auto digit = [&](std::uint32_t tick, int place) {
    return (tick - (first_slot << kTimeBits)) >> (low_shift + place * digit_bits) & mask;
  };
  std::array<std::uint32_t, 2048> low_starts;
  std::array<std::uint32_t, 2048> high_starts;
  std::fill_n(low_starts.begin(), mask + 1, 0);
  std::fill_n(high_starts.begin(), mask + 1, 0);
  for (int index = 0; index < drawn; ++index) {
    const std::uint32_t tick = words.ticks[index];
    if (tick == kDropped) continue;
    ++low_starts[digit(tick, 0)];
    ++high_starts[digit(tick, 1)];
  }
  std::uint32_t low_total = 0;
  std::uint32_t high_total = 0;
  for (std::uint32_t bucket = 0; bucket <= mask; ++bucket) {
    low_total += std::exchange(low_starts[bucket], low_total);
    high_total += std::exchange(high_starts[bucket], high_total);
  }
  const auto count = static_cast<int>(low_total);
  for (int index = 0; index < drawn; ++index) {
    const std::uint32_t tick = words.ticks[index];
    if (tick != kDropped) spare[low_starts[digit(tick, 0)]++] = std::uint64_t{tick} << 32 | static_cast<std::uint32_t>(index);
  }
  for (int index = 0; index < count; ++index) keys[high_starts[digit(spare[index] >> 32, 1)]++] = spare[index];
  const auto comes_before = [&](std::uint64_t key, std::uint64_t other) {
    return key >> 32 != other >> 32 ? key < other : ticket_of(key) < ticket_of(other);
  };
  for (int index = 1; index < count; ++index) {
    if (keys[index - 1] >> 32 < keys[index] >> 32) continue;
    for (int at = index; at > 0 && comes_before(keys[at], keys[at - 1]); --at) std::swap(keys[at], keys[at - 1]);
  }
  return count;
}

int SortedTrials::sort_batch(const TileWork& work, int first_slot) {
  const int slots = std::min(slots_per_batch_, work.window.slots() - first_slot);
  const int drawn = count_trials(work, first_slot, slots);
  draw(work, first_slot, slots, drawn);
  if (work.tile.size[2] == 1) {
    place<2>(work, first_slot, slots);
  } else {
    place<3>(work, first_slot, slots);
  }
  const int count = sort(drawn, first_slot, slots);
  
  const Rules rules = work.rules;
  const Words words = words_;
  Entry* entries = entries_.data();
  for (int index = 0; index < count; ++index) {
    const auto at = static_cast<std::uint32_t>(keys_[index]);
    entries[index] = {static_cast<int>(words.places[at] & ~(1U << 31)), rules.pick_process(words.b[at])};
  }
  std::fill_n(entries + count, kLookAhead, Entry{work.job.tiling.origin, 0});
  return count;
}

}  // namespace isobit::surface
