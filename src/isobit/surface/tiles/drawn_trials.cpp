#include "isobit/surface/tiles/drawn_trials.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "isobit/surface/trials/wide_vectors.hpp"

namespace isobit::surface {
namespace {

// A patch's trials are handled this many at a time, needed or not, so that loops vectorise and seldom repeat.
constexpr int kTicketsAtOnce = 16;

}  // namespace

int DrawnTrials::begin_tile(const TileWork& work, int trials_per_batch) {
  const Patches patches(work.job.tiling, work.tile, work.job.dynamics.patch_bits);
  patches_.resize(patches.count());
  for (int index = 0; index < patches.count(); ++index) patches_[index] = patches[index];
  const int slots = std::clamp(trials_per_batch / kTrialsPerPatch / patches.count(), 1, work.window.slots());
  starts_.resize(patches_.size() * slots + 1);
  return slots;
}

void DrawnTrials::make_room(int count) {
  const std::size_t needed = count + kTicketsAtOnce + kCountersAtOnce;
  if (room_ >= needed) return;
  // An odd number of whole cache lines each, or the arrays would share the cache's sets.
  constexpr std::size_t kLine = 16;
  room_ = (pieces(needed + needed / 8, kLine) | 1) * kLine;
  storage_.resize(7 * room_ + kLine);
  std::uint32_t* first =
      storage_.data() + -reinterpret_cast<std::uintptr_t>(storage_.data()) / sizeof(int) % kLine;
  const auto array = [&](int index) { return first + index * room_; };
  arrays_ = {{array(0), array(1), array(2), array(3)}, array(4), array(5), array(6)};
}

ISOBIT_INLINE void DrawnTrials::count_trials(const TileWork& work, int first_slot, int slots) {
  const int pairs = pairs_ = slots * static_cast<int>(patches_.size());
  make_room(pairs);
  const CounterArrays words = arrays_.words;
  const Random random = work.job.dynamics.random;
  for (int slot = first_slot, at = 0; slot < first_slot + slots; ++slot) {
    const std::uint64_t number = work.window.slot(slot);
    for (const Patch& patch : patches_)
      words.set(at++, random.counter(Purpose::kTrialCount, number, patch.number, 0));
  }
  draw_words(words, pairs);
  int* ends = starts_.data() + 1;
  for (int pair = 0; pair < pairs; ++pair) ends[pair] = poisson_count(words.a[pair]);
  std::inclusive_scan(ends, ends + pairs, ends);
}

template <class Visit>
ISOBIT_INLINE void DrawnTrials::for_each_ticket(int first_slot, int slots, const Visit& visit) const {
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

template <int kAxes, bool kWraps>
ISOBIT_INLINE void DrawnTrials::place(const TileWork& work, int first_slot, int slots) const {
  // Copies, which the compiler can keep in registers.
  Tiling tiling = work.job.tiling;
  Tile tile = work.tile;
  Window window = work.window;
  Cell bits = work.job.dynamics.patch_bits;
  Arrays arrays = arrays_;
  for_each_ticket(first_slot, slots, [&](const Patch& patch, int slot, int /*index*/, int at) {
    Trial trial{arrays.words.a[at]};
    const std::uint32_t tick = slot << kTimeBits | trial.time();
    Cell cell = trial.cell(bits);
    bool is_live = patch.place<kAxes>(cell);
    is_live &= window.holds(tick);
    const std::uint32_t place = tiling.offset(cell) | (tiling.in_core<kAxes>(tile, cell) ? kInCore : 0);
    arrays.ticks[at] = is_live ? tick : kDropped;
    arrays.places[at] = is_live ? place : 0;
    if constexpr (kWraps) arrays.variants[at] = tiling.variant_at<kAxes>(cell);
  });
  if constexpr (!kWraps) std::fill_n(arrays.variants, count(), 0);
}

ISOBIT_WIDE void DrawnTrials::draw(const TileWork& work, int first_slot, int slots) {
  count_trials(work, first_slot, slots);
  make_room(count());
  // From the loop's own index, g++ would build each vector a lane at a time.
  std::array<std::uint32_t, pieces(kMostTrialsPerPatch, kTicketsAtOnce) * kTicketsAtOnce> indices{};
  std::iota(indices.begin(), indices.end(), 0);
  CounterArrays words = arrays_.words;
  Random random = work.job.dynamics.random;
  Window window = work.window;
  for_each_ticket(first_slot, slots, [&](const Patch& patch, int slot, int index, int at) {
    words.set(at, random.counter(Purpose::kTrial, window.slot(slot), patch.number, indices[index]));
  });
  draw_words(words, count());
  const bool wraps = work.job.tiling.variants > 1;
  if (work.tile.size[2] == 1) {
    wraps ? place<2, true>(work, first_slot, slots) : place<2, false>(work, first_slot, slots);
  } else {
    wraps ? place<3, true>(work, first_slot, slots) : place<3, false>(work, first_slot, slots);
  }
  std::fill_n(arrays_.ticks + count(), kCountersAtOnce, kDropped);
}

std::uint32_t DrawnTrials::in_core_before(std::uint32_t tick) const {
  const int drawn = count();
  std::uint32_t trials = 0;
  // Those in the core are not dropped, so the difference has its top bit only if they come first.
  for (int at = 0; at < drawn; ++at) trials += (arrays_.places[at] & (arrays_.ticks[at] - tick)) >> 31;
  return trials;
}

std::pair<std::uint32_t, int> DrawnTrials::patch_and_index(std::uint32_t at) const {
  const auto trial = static_cast<int>(at);
  const std::size_t pair =
      std::upper_bound(starts_.begin(), starts_.begin() + pairs_, trial) - starts_.begin() - 1;
  return {patches_[pair % patches_.size()].number, trial - starts_[pair]};
}

}  // namespace isobit::surface
