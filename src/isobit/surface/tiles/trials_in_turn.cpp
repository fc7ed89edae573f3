#include "isobit/surface/tiles/trials_in_turn.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "isobit/surface/trials/wide_vectors.hpp"

namespace isobit::surface {
namespace {

constexpr unsigned kStampUnit = 0x100;

// The first index from `first` on that holds `bed`, or at least `count`.
ISOBIT_WIDE int find_sleeper(const std::uint32_t* beds, int first, int count, std::uint32_t bed) {
  constexpr int kAtOnce = 64;
  for (; first + kAtOnce <= count; first += kAtOnce) {
    std::uint32_t least = ~0U;
    for (int at = 0; at < kAtOnce; ++at) least = std::min(least, beds[first + at] ^ bed);
    if (least == 0) break;
  }
  return static_cast<int>(std::find(beds + first, beds + count, bed) - beds);
}

}  // namespace

/// The sites around a cell, with writes that wake trials.
struct TrialsInTurn::WatchedSites {
  Site* cell;
  TrialsInTurn* trials;
  unsigned stamp;

  unsigned read(Offset offset) const { return static_cast<State>(cell[offset]); }
  void write(Offset offset, unsigned state) const {
    const unsigned old = cell[offset];
    cell[offset] = static_cast<Site>(state);
    // Stamps only grow.
    if (old >= stamp) [[unlikely]]
      trials->wake(cell + offset);
  }
};

__attribute__((noinline)) void TrialsInTurn::wake(const Site* site) {
  const DrawnTrials::Arrays& trials = batch_.arrays();
  const auto bed = static_cast<std::uint32_t>(site - sites_.data());
  const int drawn = batch_.count();
  for (int at = 0; (at = find_sleeper(trials.words.a, at, drawn, bed)) < drawn; ++at) {
    trials.words.a[at] = work_->job.tiling.bytes + kBedOfAwake;
    order_.add_after(current_, at);
  }
}

int TrialsInTurn::select(std::uint32_t* awake) {
  static_assert(std::endian::native == std::endian::little && kBedOfDropped < kBedOfAwake);
  find_beds(*work_, sites_.data(), batch_);
  const std::uint32_t drawn = batch_.count();
  const std::uint32_t* beds = batch_.arrays().words.a;
  const std::size_t bed_of_awake = work_->job.tiling.bytes + kBedOfAwake;
  auto* stamps = reinterpret_cast<std::uint8_t*>(sites_.data()) + 1;
  const auto stamp = static_cast<std::uint8_t>(stamp_ / kStampUnit);
  // Without branches, since they could not be predicted.
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < drawn; ++at) {
    const std::size_t bed = beds[at];
    stamps[sizeof(Site) * bed] = stamp;
    awake[count] = static_cast<std::uint32_t>(at);
    count += bed < bed_of_awake ? 0 : 1;
  }
  return static_cast<int>(count);
}

template <int kShape>
bool TrialsInTurn::apply(std::uint32_t end, Count* totals) {
  constexpr int kLookAhead = 4;
  const TrialOrder::Entry* entries = order_.entries();
  const Rules<kShape> rules = work_->rules<kShape>();
  Site* sites = sites_.data();
  Count* uncounted = tallies_.data();
  const unsigned stamp = stamp_;
  const Offset row = work_->job.tiling.strides[1];
  const TrialOrder::Key end_key = TrialOrder::first_key(end);
  for (const TrialOrder::Key* key = current_; *(current_ = key) < end_key; ++key) {
    const Site* ahead = sites + entries[TrialOrder::entry(key[kLookAhead])].offset();
    for (const Offset step : {-row, Offset{0}, row}) __builtin_prefetch(ahead + step);
    const TrialOrder::Entry& trial = entries[TrialOrder::entry(*key)];
    const auto process = static_cast<int>(trial.word_b);
    const WatchedSites around{sites + trial.offset(), this, stamp};
    const Look look = rules.look(around, process);
    if (!look.may_fit()) [[unlikely]]
      continue;
    const Count slot = TrialOrder::tick(*key) >> kTimeBits;
    Count* counted = trial.in_core() ? totals : uncounted;
    const auto count = [&](std::uint32_t counter, Count events) {
      tally::add_events(counted, counter, events, slot);
    };
    if (!rules.finish(around, process, look.seen(), trial.dice, count) && counted == totals) return false;
  }
  return true;
}

template <int kShape>
bool TrialsInTurn::run_batches(const TileWork& work, std::span<const std::uint32_t> legs) {
  // A batch's arrays should stay in the first-level cache, and few of its trials should be woken.
  const int slots_per_batch = batch_.begin_tile(work, std::clamp(work.job.tiling.bytes / 16, 128, 768));
  const int size = tally::size(work.job.counters);
  std::size_t leg = 0;
  for (int slot = 0; slot < work.window.slots(); slot += slots_per_batch) {
    const int slots = std::min(slots_per_batch, work.window.slots() - slot);
    static_assert(kMostWindowSlots * kStampUnit <= 0xFFFF);
    stamp_ += kStampUnit;
    batch_.draw(work, slot, slots);
    order_.sort(select(order_.begin(batch_)), slot, slots);
    current_ = order_.keys();
    for (std::uint32_t counted = 0;; ++leg) {
      Count* totals = &tallies_[(1 + leg) * size];
      if (!apply<kShape>(legs[leg], totals)) return false;
      const std::uint32_t before = std::exchange(counted, batch_.in_core_before(legs[leg]));
      totals[tally::kTrials] += counted - before;
      if (leg + 1 == legs.size() || legs[leg] >= std::uint32_t(slot + slots) << kTimeBits) break;
    }
  }
  return true;
}

bool TrialsInTurn::run(const TileWork& work, std::span<const std::uint32_t> legs, Count* tallies) {
  work_ = &work;
  const int bytes = work.job.tiling.bytes;
  if (std::ssize(sites_) < bytes + kSpareSites) sites_.resize(bytes + kSpareSites);
  std::copy_n(work.sites(), bytes, sites_.data());
  stamp_ = 0;
  const int size = tally::size(work.job.counters);
  tallies_.assign((1 + legs.size()) * size, 0);
  const bool decided =
      with_shape(work.job.rules.shape, [&](auto shape) { return run_batches<shape>(work, legs); });
  for (std::size_t leg = 0; leg < legs.size(); ++leg)
    tally::merge(tallies + leg * size, &tallies_[(1 + leg) * size], size);
  std::transform(sites_.data(), sites_.data() + bytes, work.sites(),
                 [](Site site) { return static_cast<State>(site); });
  return decided;
}

}  // namespace isobit::surface
