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
constexpr std::uint32_t kAwake = ~0U;

}  // namespace

void SortedTrials::begin_tile(const TileWork& work, bool lets_sleep) {
  sites_ = lets_sleep ? work.sites() : nullptr;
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
}

int SortedTrials::count_trials(const TileWork& work, int first_slot, int slots) {
  const int pairs = pairs_ = slots * static_cast<int>(patches_.size());
  make_room(pairs);
  const Words words = words_;
  const Random random = work.job.dynamics.random;
  for (int slot = first_slot, at = 0; slot < first_slot + slots; ++slot) {
    const std::uint64_t number = work.window.slot(slot);
    for (const Patch& patch : patches_)
      words.set(at++, random.counter(Purpose::kTrialCount, number, patch.number, 0));
  }
  draw_words(words.a, words.b, words.c, words.d, pairs);
  int* ends = starts_.data() + 1;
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
#ifndef __clang__
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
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
    words.places[at] = tiling.offset(cell) | (tiling.in_core<kAxes>(tile, cell) ? kInCore : 0);
  });
}

void SortedTrials::select(const TileWork& work) {
  const Words words = words_;
  const Rules rules = work.rules;
  const int drawn = drawn_;
  std::uint32_t core_trials = 0;
  for (int at = 0; at < drawn; ++at) core_trials += (words.places[at] & ~words.ticks[at]) >> 31;
  core_trials_ += core_trials;

  std::uint64_t* keys = keys_.data();
  const bool lets_sleep = sites_ != nullptr;
  State* sites = lets_sleep ? work.sites() : nullptr;
  State* stamps = lets_sleep ? work.array<State>(work.job.room.second_sites) : nullptr;
  const State stamp = ++stamp_;
  int count = 0;
  for (int at = 0; at < drawn; ++at) {
    const std::uint32_t tick = words.ticks[at];
    const int process = rules.pick_process(words.b[at]);
    words.a[at] = kAwake;
    words.b[at] = process;
    if (tick == kDropped) continue;
    keys[count] = std::uint64_t{tick} << 32 | static_cast<std::uint32_t>(at);
    std::uint32_t awake = 1;
    if (lets_sleep) {
      const std::uint32_t ahead = words.places[at + kTicketsAtOnce] & ~kInCore;
      __builtin_prefetch(sites + ahead);
      __builtin_prefetch(stamps + ahead, 1);
      // In arithmetic, since branches here could not be predicted. Trials that are awake stamp site 0, a pad.
      const auto offset = static_cast<int>(words.places[at] & ~kInCore);
      awake = rules.may_fit(PlainSites{sites + offset}, process) ? 1 : 0;
      const std::uint32_t bed = offset + rules.obstacle(PlainSites{sites + offset}, process);
      words.a[at] = bed | -awake;
      stamps[bed & (awake - 1)] = stamp;
    }
    count += static_cast<int>(awake);
  }
  count_ = count;
}

bool SortedTrials::comes_before(std::uint64_t key, std::uint64_t other) const {
  const auto patch_and_index = [&](std::uint64_t of) {
    const auto at = static_cast<int>(of & ~0U);
    const std::size_t pair =
        std::upper_bound(starts_.begin(), starts_.begin() + pairs_, at) - starts_.begin() - 1;
    return std::pair(patches_[pair % patches_.size()].number, at - starts_[pair]);
  };
  return key >> 32 != other >> 32 ? key < other : patch_and_index(key) < patch_and_index(other);
}

void SortedTrials::wake(const State* site) {
  constexpr int kAtOnce = 64;
  const auto bed = static_cast<std::uint32_t>(site - sites_);
  std::uint32_t* beds = words_.a;
  for (int first = 0; first < drawn_; first += kAtOnce) {
    const int last = std::min(first + kAtOnce, drawn_);
    int sleepers = 0;
    for (int at = first; at < last; ++at) sleepers += beds[at] == bed ? 1 : 0;
    for (int at = first; sleepers > 0 && at < last; ++at) {
      if (beds[at] != bed) continue;
      beds[at] = kAwake;
      const std::uint64_t key = std::uint64_t{words_.ticks[at]} << 32 | static_cast<std::uint32_t>(at);
      if (!comes_before(keys_[current_], key)) continue;
      std::uint64_t* end = keys_.data() + count_++;
      std::uint64_t* place = std::partition_point(
          &keys_[current_], end, [&](std::uint64_t other) { return comes_before(other, key); });
      std::copy_backward(place, end, end + 1);
      *place = key;
    }
  }
}

// Ticks are uniform, so two counting passes on their top bits leave little for an insertion sort.
void SortedTrials::sort(int first_slot, int slots) {
  const int count = count_;
  std::uint64_t* keys = keys_.data();
  std::uint64_t* spare = spare_keys_.data();
  const int digit_bits =
      std::clamp((static_cast<int>(std::bit_width(static_cast<unsigned>(count))) + 5) / 2, 4, 11);
  const std::uint32_t mask = (1U << digit_bits) - 1;
  const int low_shift = kTimeBits + static_cast<int>(std::bit_width(slots - 1U)) - 2 * digit_bits;
  const auto digit = [&](std::uint64_t key, int place) {
    return (static_cast<std::uint32_t>(key >> 32) - (first_slot << kTimeBits)) >>
               (low_shift + place * digit_bits) &
           mask;
  };
  std::array<std::uint32_t, 2048> low_starts;
  std::array<std::uint32_t, 2048> high_starts;
  std::fill_n(low_starts.begin(), mask + 1, 0);
  std::fill_n(high_starts.begin(), mask + 1, 0);
  for (int index = 0; index < count; ++index) {
    ++low_starts[digit(keys[index], 0)];
    ++high_starts[digit(keys[index], 1)];
  }
  std::uint32_t low_total = 0;
  std::uint32_t high_total = 0;
  for (std::uint32_t bucket = 0; bucket <= mask; ++bucket) {
    low_total += std::exchange(low_starts[bucket], low_total);
    high_total += std::exchange(high_starts[bucket], high_total);
  }
  for (int index = 0; index < count; ++index) spare[low_starts[digit(keys[index], 0)]++] = keys[index];
  for (int index = 0; index < count; ++index) keys[high_starts[digit(spare[index], 1)]++] = spare[index];
  for (int index = 1; index < count; ++index) {
    if (keys[index - 1] >> 32 < keys[index] >> 32) continue;
    for (int at = index; at > 0 && comes_before(keys[at], keys[at - 1]); --at)
      std::swap(keys[at], keys[at - 1]);
  }
}

void SortedTrials::sort_batch(const TileWork& work, int first_slot) {
  const int slots = std::min(slots_per_batch_, work.window.slots() - first_slot);
  drawn_ = count_trials(work, first_slot, slots);
  draw(work, first_slot, slots, drawn_);
  if (work.tile.size[2] == 1) {
    place<2>(work, first_slot, slots);
  } else {
    place<3>(work, first_slot, slots);
  }
  select(work);
  sort(first_slot, slots);
}

}  // namespace isobit::surface
