#pragma once

#include <cstddef>
#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"
#include "isobit/surface/rules/program.hpp"

// Stands before a loop that is short or rare, and that nvcc would unroll at a cost in registers.
#ifdef __CUDA_ARCH__
#define ISOBIT_KEEP_LOOP _Pragma("unroll 1")
#else
#define ISOBIT_KEEP_LOOP
#endif

// What a trial does, for every engine and device. `sites` is anything with `read(offset)` and
// `write(offset, state)` around the trial's cell, and `count(counter)` is told of each event.
namespace isobit::surface {

/// A state with this bit stands for any: a tile cannot know what its neighbours have done there.
inline constexpr unsigned kUnknown = 0x80;
/// No site holds this.
inline constexpr State kNever = 0x7F;

/// A Term, with its place as an offset in memory.
struct alignas(8) Touch {
  int offset = 0;
  std::uint32_t states = kNever;

  ISOBIT_INLINE unsigned before() const { return states & 0xFF; }
  ISOBIT_INLINE unsigned after() const { return states >> 8; }
};

/// A Change. One of a single site has it twice, so that the commonest patterns need no loop.
struct alignas(16) Step {
  Touch first;
  Touch second;
  std::uint32_t counter = 0;
  /// Any further touches: their index in Rules::touches times 256, plus their number.
  std::uint32_t more = 0;
  /// Of a follower, as in Follower. Of a process, `ends` has the followers that one probe does not decide or
  /// that may wake others, and `wakes` those that it may set off at once.
  std::uint32_t ends = 0;
  std::uint32_t wakes = 0;
};

/// What decides whether a process that fits is accepted; see Process.
struct alignas(16) Odds {
  double scale = 0;  ///< times 2^32
  double boltzmann = 1;
  /// Influences in Rules::touches, where `states` is the index of their factors.
  int first = 0;
  int count = 0;
  RateLaw law = RateLaw::kInitialState;
};

/// A process's Box.
struct alignas(8) Reach {
  std::int8_t low[4];
  std::int8_t high[4];
};

/// Where a Program's tables lie in one block of memory, in bytes.
struct RuleIndex {
  int steps = 0;
  int odds = 0;
  int touches = 0;
  int factors = 0;
  int reaches = 0;
  int bytes = 0;
  int alias_shift = 31;
  int processes = 0;
  /// Every process has room for this many followers, an even number, so that loops have one length.
  int followers = 0;
  /// The state of sites beyond a closed edge, one more than any species.
  unsigned wall = 0;
  bool has_odds = false;
};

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

  /// False if a trial surely does nothing. This looks at two sites at most, and most trials end here.
  template <class Sites>
  ISOBIT_INLINE bool may_fit(const Sites& sites, int process) const {
    const Touch first = steps()[process].first;
    const Touch second = steps()[process].second;
    return (differs(sites, first) | differs(sites, second)) == 0;
  }

  /// Completes a trial that may fit. If the outcome hangs on an unknown site, it makes unknown all that it
  /// could have written, and returns false.
  template <class Sites, class Count>
  ISOBIT_INLINE bool finish(const Sites& sites, int process, Dice dice, const Count& count) const {
    const Step step = steps()[process];
    unsigned seen = sites.read(step.first.offset) | sites.read(step.second.offset);
    ISOBIT_KEEP_LOOP
    for (const Touch& touch : more_of(step)) {
      if (differs(sites, touch) != 0) return true;
      seen |= sites.read(touch.offset);
    }
    if (index_.has_odds && !accepts(sites, process, static_cast<std::uint32_t>(dice), seen)) return true;

    const Touch* probes = touches() + process * index_.followers;
    const Step* followers = steps() + index_.processes + process * index_.followers;
    std::uint32_t live = 0;
    ISOBIT_KEEP_LOOP
    for (int index = 0; index < index_.followers; index += 2) {
      const unsigned even = sites.read(probes[index].offset);
      const unsigned odd = sites.read(probes[index + 1].offset);
      seen |= even | odd;
      live |= ((even == probes[index].before() ? 1U : 0U) | (odd == probes[index + 1].before() ? 2U : 0U))
              << index;
    }
    for (std::uint32_t rest = step.ends; rest != 0; rest &= rest - 1) {
      for_each_touch(followers[lowest_bit(rest)],
                     [&](const Touch& touch) { seen |= sites.read(touch.offset); });
    }
    if ((seen & kUnknown) != 0) {
      spread_unknown(sites, step, probes, followers);
      return false;
    }
    write(sites, step, count);
    follow(sites, followers, live, step.ends, dice, count);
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

  template <class Visit>
  ISOBIT_INLINE void for_each_touch(const Step& step, const Visit& visit) const {
    visit(step.first);
    visit(step.second);
    if (step.more == 0) return;
    ISOBIT_KEEP_LOOP
    for (const Touch& touch : more_of(step)) visit(touch);
  }

  // Not 0 if the site is known to hold something else.
  template <class Sites>
  ISOBIT_INLINE static unsigned differs(const Sites& sites, const Touch& touch) {
    const unsigned state = sites.read(touch.offset);
    return (state ^ touch.before()) & ((state >> 7) - 1);
  }

  template <class Sites, class Count>
  ISOBIT_INLINE void write(const Sites& sites, const Step& step, const Count& count) const {
    for_each_touch(step, [&](const Touch& touch) { sites.write(touch.offset, touch.after()); });
    count(step.counter);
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
  template <class Sites, class Count>
  ISOBIT_INLINE void follow(const Sites& sites, const Step* followers, std::uint32_t live,
                            std::uint32_t doubtful, Dice dice, const Count& count) const {
    while (live != 0) {
      for (std::uint32_t rest = live & doubtful; rest != 0; rest &= rest - 1) {
        const int index = lowest_bit(rest);
        for_each_touch(followers[index], [&](const Touch& touch) {
          if (sites.read(touch.offset) != touch.before()) live &= ~(1U << index);
        });
      }
      if (live == 0) return;
      const Step chosen = followers[ranked_bit(live, choose(dice, count_bits(live)))];
      write(sites, chosen, count);
      live = (live & ~chosen.ends) | chosen.wakes;
      doubtful = chosen.wakes;
    }
  }

  template <class Sites>
  ISOBIT_INLINE void spread_unknown(const Sites& sites, const Step& step, const Touch* probes,
                                    const Step* followers) const {
    std::uint32_t possible = 0;
    ISOBIT_KEEP_LOOP
    for (int index = 0; index < index_.followers; ++index) {
      possible |= (differs(sites, probes[index]) == 0 ? 1U : 0U) << index;
    }
    const auto forget = [&](const Touch& touch) {
      if (touch.before() != touch.after() && (sites.read(touch.offset) & kUnknown) == 0)
        sites.write(touch.offset, kUnknown);
    };
    for_each_touch(step, forget);
    for (possible = (possible & step.wakes) | step.ends; possible != 0; possible &= possible - 1) {
      for_each_touch(followers[lowest_bit(possible)], forget);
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
