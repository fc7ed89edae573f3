#include "isobit/surface/tiles/sorted_trials.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <tuple>

namespace isobit::surface {
namespace {

// A batch's arrays should stay in the first-level cache.
constexpr int kTrialsPerBatch = 1024;
constexpr int kIndexBits = 8;
// Tickets are written this many at a time, needed or not, which spares a branch that cannot be predicted.
constexpr int kTicketsAtOnce = 16;

template <class T>
T* at_least(std::vector<T>& array, std::size_t size) {
  if (array.size() < size) array.resize(size + size / 8);
  return array.data();
}

}  // namespace

void SortedTrials::begin_tile(const TileWork& work) {
  const Patches patches(work.job.tiling, work.tile, work.job.dynamics.patch_bits);
  patches_.resize(patches.count());
  for (int index = 0; index < patches.count(); ++index) patches_[index] = patches[index];
  slots_per_batch_ = std::clamp(kTrialsPerBatch / kTrialsPerPatch / patches.count(), 1, work.window.slots());
  batch_patches_.clear();
  batch_slots_.clear();
  for (int slot = 0; slot < slots_per_batch_; ++slot) {
    for (const Patch& patch : patches_) batch_patches_.push_back(patch.number);
    batch_slots_.resize(batch_patches_.size(), slot);
  }
  counts_.resize(batch_patches_.size());
  core_trials_ = 0;
}

int SortedTrials::issue_tickets(const TileWork& work, int first_slot, int slots) {
  const std::uint64_t seed = work.job.dynamics.seed;
  const std::uint64_t first = work.window.first_slot + first_slot;
  const auto patch_count = static_cast<int>(patches_.size());
  int* __restrict counts = counts_.data();
  int total = 0;
  for (int pair = 0; pair < slots * patch_count; ++pair) {
    counts[pair] = trial_count(seed, batch_patches_[pair], first + batch_slots_[pair]);
    total += counts[pair];
  }
  std::uint32_t* __restrict numbers = at_least(patch_numbers_, total + kTicketsAtOnce);
  std::uint32_t* __restrict patches = at_least(patch_indices_, total + kTicketsAtOnce);
  std::uint32_t* __restrict names = at_least(slots_and_indices_, total + kTicketsAtOnce);
  for (int pair = 0, at = 0; pair < slots * patch_count; at += counts[pair++]) {
    const std::uint32_t number = batch_patches_[pair];
    const std::uint32_t patch = pair - batch_slots_[pair] * patch_count;
    const std::uint32_t name = (first_slot + batch_slots_[pair]) << kIndexBits;
    for (int done = 0; done == 0 || done < counts[pair]; done += kTicketsAtOnce) {
#pragma omp simd
      for (int index = 0; index < kTicketsAtOnce; ++index) {
        numbers[at + done + index] = number;
        patches[at + done + index] = patch;
        names[at + done + index] = name + done + index;
      }
    }
  }
  return total;
}

void SortedTrials::draw(const TileWork& work, int count) {
  const std::uint64_t seed = work.job.dynamics.seed;
  const std::uint64_t first_slot = work.window.first_slot;
  const std::uint32_t* numbers = patch_numbers_.data();
  const std::uint32_t* names = slots_and_indices_.data();
  std::uint32_t* words = at_least(words_, 4 * static_cast<std::size_t>(count));
#pragma omp simd
  for (int index = 0; index < count; ++index) {
    const Trial trial =
        make_trial(seed, numbers[index], first_slot + (names[index] >> kIndexBits), names[index] & 0xFF);
    words[index] = trial.time_and_cell;
    words[count + index] = trial.process_word;
    words[2 * count + index] = trial.luck_low;
    words[3 * count + index] = trial.luck_high;
  }
}

template <int kAxes>
int SortedTrials::place(const TileWork& work, int count) {
  // Copies, which the compiler can keep in registers.
  const Tiling tiling = work.job.tiling;
  const Tile tile = work.tile;
  const Window window = work.window;
  const Rules rules = work.rules;
  const Cell bits = work.job.dynamics.patch_bits;
  const std::uint32_t* words = words_.data();
  Entry* __restrict entries = at_least(entries_, count);
  std::uint64_t* __restrict keys = at_least(keys_, count);
  int kept = 0;
  std::uint32_t core_trials = 0;
  for (int index = 0; index < count; ++index) {
    const Trial trial{words[index], words[count + index], words[2 * count + index], words[3 * count + index]};
    const std::uint32_t slot = slots_and_indices_[index] >> kIndexBits;
    const std::uint32_t tick = slot << kTimeBits | trial.time();
    Cell cell = trial.cell(bits);
    bool keep = patches_[patch_indices_[index]].template place<kAxes>(cell);
    keep &= window.holds(tick);
    const bool in_core = tiling.in_core<kAxes>(tile, cell);
    entries[index] = {tiling.offset(cell), static_cast<std::uint16_t>(rules.pick_process(trial.process_word)),
                      static_cast<std::uint8_t>(slot), in_core, trial.dice()};
    keys[kept] = std::uint64_t{tick} << 32 | static_cast<std::uint32_t>(index);
    kept += keep ? 1 : 0;
    core_trials += keep && in_core ? 1 : 0;
  }
  core_trials_ += core_trials;
  return kept;
}

// Ticks are uniform, so two counting passes on their top bits leave little for an insertion sort.
void SortedTrials::sort(int count, int first_slot, int slots) {
  const int digit_bits =
      std::clamp((static_cast<int>(std::bit_width(static_cast<unsigned>(count))) + 6) / 2, 4, 11);
  const std::uint32_t mask = (1U << digit_bits) - 1;
  const int low_shift = 32 + kTimeBits + static_cast<int>(std::bit_width(slots - 1U)) - 2 * digit_bits;
  const std::uint64_t origin = static_cast<std::uint64_t>(first_slot) << (32 + kTimeBits);
  const auto digits = [&](std::uint64_t key) {
    return static_cast<std::uint32_t>((key - origin) >> low_shift);
  };
  std::array<std::uint32_t, 2048> low_starts;
  std::array<std::uint32_t, 2048> high_starts;
  std::fill_n(low_starts.begin(), mask + 1, 0);
  std::fill_n(high_starts.begin(), mask + 1, 0);
  std::uint64_t* keys = keys_.data();
  std::uint64_t* spare = at_least(spare_keys_, count);
  for (int index = 0; index < count; ++index) {
    ++low_starts[digits(keys[index]) & mask];
    ++high_starts[digits(keys[index]) >> digit_bits];
  }
  std::exclusive_scan(low_starts.begin(), low_starts.begin() + mask + 1, low_starts.begin(), 0U);
  std::exclusive_scan(high_starts.begin(), high_starts.begin() + mask + 1, high_starts.begin(), 0U);
  for (int index = 0; index < count; ++index) spare[low_starts[digits(keys[index]) & mask]++] = keys[index];
  for (int index = 0; index < count; ++index)
    keys[high_starts[digits(spare[index]) >> digit_bits]++] = spare[index];

  const auto order = [&](std::uint64_t key) {
    const auto index = static_cast<std::uint32_t>(key);
    return std::tuple(key >> 32, patch_numbers_[index], slots_and_indices_[index]);
  };
  for (int index = 1; index < count; ++index) {
    if (keys[index - 1] >> 32 < keys[index] >> 32) continue;
    for (int at = index; at > 0 && order(keys[at]) < order(keys[at - 1]); --at)
      std::swap(keys[at], keys[at - 1]);
  }
}

std::span<const std::uint64_t> SortedTrials::sort_batch(const TileWork& work, int first_slot) {
  const int slots = std::min(slots_per_batch_, work.window.slots() - first_slot);
  const int drawn = issue_tickets(work, first_slot, slots);
  draw(work, drawn);
  const int count = work.tile.size[2] == 1 ? place<2>(work, drawn) : place<3>(work, drawn);
  sort(count, first_slot, slots);
  return {keys_.data(), static_cast<std::size_t>(count)};
}

}  // namespace isobit::surface
