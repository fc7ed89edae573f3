#pragma once

#include <cstddef>
#include <cstdint>

#include "isobit/surface/rules/rule_layout.hpp"

// Stands before a loop that is short or rare, and that nvcc would unroll at a cost in registers.
#ifdef __CUDA_ARCH__
#define ISOBIT_KEEP_LOOP _Pragma("unroll 1")
#else
#define ISOBIT_KEEP_LOOP
#endif

// What a trial does, for every engine and device. `sites` is anything with `read(offset)` and
// `write(offset, state)` around the trial's cell, and `count(counter)` is told of each event.
namespace isobit::surface {

/// A trial's luck: the low half decides acceptance, and the high half the first choice among instant
/// reactions.
using Dice = std::uint64_t;

/// Chooses one of `count` alike, and moves the dice on by a step of Knuth's 64-bit generator.
ISOBIT_INLINE int choose(Dice& dice, int count) {
  const auto choice = static_cast<int>((dice >> 32) * static_cast<std::uint32_t>(count) >> 32);
  dice = dice * 6364136223846793005U + 1442695040888963407U;
  return choice;
}

ISOBIT_INLINE int count_bits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}

ISOBIT_INLINE int lowest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return __builtin_ctz(word);
#endif
}

/// The position of the set bit that has `rank` others below it.
ISOBIT_INLINE int ranked_bit(std::uint32_t word, int rank) {
#if defined(__BMI2__) && !defined(__CUDACC__)
  return lowest_bit(__builtin_ia32_pdep_si(1U << rank, word));
#else
  ISOBIT_KEEP_LOOP
  for (; rank > 0; --rank) word &= word - 1;
  return lowest_bit(word);
#endif
}

class Rules {
 public:
  ISOBIT_INLINE Rules(const std::byte* tables, const RuleIndex& index) : tables_(tables), index_(index) {}

  ISOBIT_INLINE int pick_process(std::uint32_t word) const {
    const AliasColumn column = table<AliasColumn>(0)[word >> index_.alias_shift];
    return static_cast<int>(column.below_and_above >> (word < column.threshold ? 0 : 16) & 0xFFFF);
  }

  ISOBIT_INLINE Reach reach(int process) const { return table<Reach>(index_.reaches)[process]; }

  /// 0 if no trial can do anything at a cell whose first site is in this state, and otherwise 1.
  ISOBIT_INLINE std::uint32_t may_start(unsigned state) const {
    return index_.starts >> (state < 31 ? state : 31) & 1;
  }

  /// False if a trial surely does nothing. This looks at two sites at most, and most trials end here.
  template <class Sites>
  ISOBIT_INLINE bool may_fit(const Sites& sites, int process) const {
    const Glance glance = table<Glance>(index_.glances)[process];
    return (differs(sites, glance.first >> 8, glance.first) |
            differs(sites, glance.second >> 8, glance.second)) == 0;
  }

  /// The offset of a site that keeps a trial from fitting, if any does.
  template <class Sites>
  ISOBIT_INLINE int obstacle(const Sites& sites, int process) const {
    const Glance glance = table<Glance>(index_.glances)[process];
    return (differs(sites, glance.first >> 8, glance.first) != 0 ? glance.first : glance.second) >> 8;
  }

  /// Completes a trial that may fit. If the outcome hangs on an unknown site, it makes unknown all that it
  /// could have written, and returns false.
  template <int kShape, class Sites, class Count>
  ISOBIT_INLINE bool finish(const Sites& sites, int process, Dice dice, const Count& count) const {
    constexpr bool kPlain = kShape != kAnyShape;
    const Step& step = steps()[process];
    unsigned seen = sites.read(step.first.offset) | sites.read(step.second.offset);
    if constexpr (!kPlain) {
      unsigned wrong = 0;
      for_each_touch<false>(step, [&](const Touch& touch) {
        wrong |= differs(sites, touch.offset, touch.before());
        seen |= sites.read(touch.offset);
      });
      if (wrong != 0) return true;
    }
    if (index_.has_odds && !accepts(sites, process, static_cast<std::uint32_t>(dice), seen)) return true;

    const int room = kPlain ? kShape : index_.followers;
    const Probe* probes = table<Probe>(index_.probes) + process * room;
    const Step* followers = table<Step>(index_.follower_steps) + process * room;
    std::uint32_t live = 0;
    for (int index = 0; index < room; ++index) {
      const unsigned state = sites.read(probes[index].offset);
      seen |= state;
      live |= (state == probes[index].state ? 1U : 0U) << index;
    }
    const std::uint32_t tangled = kPlain ? 0 : step.wakes;
    for_each_tangled(followers, tangled, [&](const Touch& touch) { seen |= sites.read(touch.offset); });

    if ((seen & kUnknown) != 0) {
      const auto forget = [&](const Touch& touch) {
        if (touch.before() != touch.after() && sites.read(touch.offset) < kUnknown)
          sites.write(touch.offset, kUnknown);
      };
      for (live &= step.ends; live != 0; live &= live - 1)
        sites.write(probes[lowest_bit(live)].offset, kUnknown);
      for_each_touch<kPlain>(step, forget);
      for_each_tangled(followers, tangled, forget);
      return false;
    }
    write<kPlain>(sites, step, count);
    follow<kPlain>(sites, followers, live, tangled, dice, count);
    return true;
  }

 private:
  struct TouchRange {
    const Touch* first;
    std::uint32_t count;
    ISOBIT_INLINE const Touch* begin() const { return first; }
    ISOBIT_INLINE const Touch* end() const { return first + count; }
  };

  template <class T>
  ISOBIT_INLINE const T* table(int offset) const {
    return reinterpret_cast<const T*>(tables_ + offset);
  }
  ISOBIT_INLINE const Step* steps() const { return table<Step>(index_.steps); }
  ISOBIT_INLINE const Touch* touches() const { return table<Touch>(index_.touches); }
  ISOBIT_INLINE TouchRange more_of(const Step& step) const {
    return {touches() + (step.more >> 8), step.more & 0xFF};
  }

  template <bool kPlain, class Visit>
  ISOBIT_INLINE void for_each_touch(const Step& step, const Visit& visit) const {
    const Touch first = step.first;
    const Touch second = step.second;
    visit(first);
    visit(second);
    if constexpr (!kPlain) {
      ISOBIT_KEEP_LOOP
      for (const Touch& touch : more_of(step)) visit(touch);
    }
  }

  template <class Visit>
  ISOBIT_INLINE void for_each_tangled(const Step* followers, std::uint32_t tangled,
                                      const Visit& visit) const {
    for (; tangled != 0; tangled &= tangled - 1) for_each_touch<false>(followers[lowest_bit(tangled)], visit);
  }

  // Not 0 if the site is known to hold something other than the low byte of `wanted`.
  template <class Sites>
  ISOBIT_INLINE static unsigned differs(const Sites& sites, int offset, unsigned wanted) {
    const unsigned state = sites.read(offset);
    return (state ^ wanted) & ((state >> 7) - 1) & 0xFF;
  }

  template <bool kPlain, class Sites, class Count>
  ISOBIT_INLINE void write(const Sites& sites, const Step& step, const Count& count) const {
    const std::uint32_t counter = step.counter;
    for_each_touch<kPlain>(step, [&](const Touch& touch) { sites.write(touch.offset, touch.after()); });
    count(counter);
  }

  // True also if that cannot be known. The order of the product is part of the result.
  template <class Sites>
  ISOBIT_INLINE bool accepts(const Sites& sites, int process, std::uint32_t luck, unsigned& seen) const {
    const Odds odds = table<Odds>(index_.odds)[process];
    double boltzmann = odds.boltzmann;
    unsigned around = 0;
    for (int index = odds.first; index < odds.first + odds.count; ++index) {
      const Touch touch = touches()[index];
      const unsigned state = sites.read(touch.offset);
      around |= state;
      boltzmann *= table<double>(index_.factors)[touch.states + (state < index_.wall ? state : index_.wall)];
    }
    seen |= around;
    return (around & kUnknown) != 0 || luck + 0.5 < odds.scale * rate_factor(odds.law, boltzmann);
  }

  // `live` has the followers that match, and perhaps some of the `doubtful` that do not.
  template <bool kPlain, class Sites, class Count>
  ISOBIT_INLINE void follow(const Sites& sites, const Step* followers, std::uint32_t live,
                            std::uint32_t doubtful, Dice dice, const Count& count) const {
    while (live != 0) {
      for (std::uint32_t rest = kPlain ? 0 : live & doubtful; rest != 0; rest &= rest - 1) {
        const int index = lowest_bit(rest);
        for_each_touch<false>(followers[index], [&](const Touch& touch) {
          if (sites.read(touch.offset) != touch.before()) live &= ~(1U << index);
        });
      }
      if (live == 0) return;
      const Step& chosen = followers[ranked_bit(live, choose(dice, count_bits(live)))];
      doubtful = kPlain ? 0 : chosen.wakes;
      live = (live & ~chosen.ends) | doubtful;
      write<kPlain>(sites, chosen, count);
    }
  }

  const std::byte* tables_;
  RuleIndex index_;
};

/// The sites around a cell of an array in which offsets are distances in memory.
struct PlainSites {
  State* cell;

  ISOBIT_INLINE unsigned read(int offset) const { return cell[offset]; }
  ISOBIT_INLINE void write(int offset, unsigned state) const { cell[offset] = static_cast<State>(state); }
};

}  // namespace isobit::surface
