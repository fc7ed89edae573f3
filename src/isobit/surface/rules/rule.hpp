#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "isobit/surface/rules/bits.hpp"
#include "isobit/surface/rules/rule_layout.hpp"

// What a trial does, for every engine and device. `sites` is anything with `read(offset)` and
// `write(offset, state)` around the trial's cell, and `count(counter, events)` is told of 0 or 1 at a time.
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

/// What the first two sites of a process say of a trial. Most trials end with that.
struct Look {
  Glance glance;
  unsigned first_state;
  unsigned second_state;

  ISOBIT_INLINE bool first_may_fit() const { return glance.first.miss(first_state) <= 0; }
  /// False if the trial surely does nothing.
  ISOBIT_INLINE bool may_fit() const {
    return std::max(glance.first.miss(first_state), glance.second.miss(second_state)) <= 0;
  }
  /// The offset of a site that keeps it from fitting, if any does.
  ISOBIT_INLINE Offset obstacle() const {
    const Offset first = glance.first.offset();
    const Offset second = glance.second.offset();
    return first_may_fit() ? second : first;
  }
  /// Has the bit kUnknown if either site does.
  ISOBIT_INLINE unsigned seen() const { return first_state | second_state; }
};

/// `kShape` is that of the tables, or kAnyShape, which suits all.
template <int kShape = kAnyShape>
class Rules {
 public:
  ISOBIT_INLINE Rules(const std::byte* tables, const RuleIndex& index) : tables_(tables), index_(index) {}

  ISOBIT_INLINE int pick_process(std::uint32_t word) const {
    const AliasColumn column = table<AliasColumn>(index_.alias)[word >> index_.alias_shift];
    return static_cast<int>(alias_choice(word, column.threshold, column.below_and_above));
  }

  /// Even if no trial can do anything at a cell whose first site is in this state, and otherwise odd.
  ISOBIT_INLINE std::uint32_t may_start(unsigned state) const {
    return shifted_under_ones(index_.starts, state);
  }

  template <class Sites>
  ISOBIT_INLINE Look look(const Sites& sites, int process) const {
    const Glance& glance = *part<Glance>(process, record::kGlance);
    return {
        {glance.first, glance.second}, sites.read(glance.first.offset()), sites.read(glance.second.offset())};
  }

  /// Completes a trial that may fit; `seen` is from its Look. If the outcome hangs on an unknown site, it
  /// makes unknown all that it could have written, and returns false.
  template <class Sites, class Count>
  ISOBIT_INLINE bool finish(const Sites& sites, int process, unsigned seen, Dice dice,
                            const Count& count) const {
    const Link own = link(process, -1, *part<Step>(process, 0));
    if constexpr (!kPlain) {
      int miss = 0;
      for_each_touch(own, [&](const Touch& touch) {
        const unsigned state = sites.read(touch.offset);
        miss = std::max(miss, Check{static_cast<int>(touch.states)}.miss(state));
        seen |= state;
      });
      if (miss > 0) return true;
    }
    if (index_.has_odds && !accepts(sites, process, static_cast<std::uint32_t>(dice), seen)) return true;

    const Check* probes = part<Check>(process, record::kProbes);
    std::uint32_t live = 0;
    for (int index = room() - 1; index >= 0; --index) {
      const unsigned state = sites.read(probes[index].offset());
      seen |= state;
      live = with_next_member(live, index, probes[index].miss(state) & 0xFF);
    }
    const std::uint32_t tangled = own.tail.wakes;
    for_each_tangled(process, tangled, [&](const Touch& touch) { seen |= sites.read(touch.offset); });

    if ((seen & kUnknown) != 0) [[unlikely]] {
      const auto forget = [&](const Touch& touch) {
        if (touch.before() != touch.after() && sites.read(touch.offset) < kUnknown)
          sites.write(touch.offset, kUnknown);
      };
      for (live &= own.tail.ends; live != 0; live &= live - 1)
        sites.write(probes[lowest_bit(live)].offset(), kUnknown);
      for_each_touch(own, forget);
      for_each_tangled(process, tangled, forget);
      return false;
    }
    write(sites, own, count);
    follow(sites, process, live, tangled, dice, count);
    return true;
  }

 private:
  static constexpr bool kPlain = kShape != kAnyShape;

  /// A link in a trial's chain of changes.
  struct Link {
    const Step& step;
    Tail tail;
  };

  template <class T>
  ISOBIT_INLINE const T* table(int offset) const {
    return reinterpret_cast<const T*>(tables_ + offset);
  }
  template <class T>
  ISOBIT_INLINE const T* part(int process, int offset) const {
    const std::uint32_t bytes = kPlain ? record::bytes(kShape) : index_.record_bytes;
    return reinterpret_cast<const T*>(tables_ + process * bytes + offset);
  }
  ISOBIT_INLINE int room() const { return kPlain ? kShape : index_.followers; }

  // `follower` is -1 for the process's own step.
  ISOBIT_INLINE Link link(int process, int follower, const Step& step) const {
    if constexpr (kPlain) return {step, {.ends = step.counter_and_ends}};
    return {step, table<Tail>(index_.tails)[process * (room() + 1) + follower + 1]};
  }
  ISOBIT_INLINE int follower_at(int index) const {
    return record::followers(room()) + index * int{sizeof(Step)};
  }
  ISOBIT_INLINE Link follower(int process, int index) const {
    return link(process, index, *part<Step>(process, follower_at(index)));
  }

  template <class Visit>
  ISOBIT_INLINE void for_each_touch(const Link& link, const Visit& visit) const {
    // Both are fetched before a write that might, for all a compiler knows, change them.
    const Touch first = link.step.first();
    const Touch second = link.step.second();
    visit(first);
    visit(second);
    const Touch* more = table<Touch>(index_.touches) + (link.tail.more >> 8);
    ISOBIT_SHORT_LOOP
    for (std::uint32_t index = 0; index < (link.tail.more & 0xFF); ++index) visit(more[index]);
  }

  template <class Visit>
  ISOBIT_INLINE void for_each_tangled(int process, std::uint32_t tangled, const Visit& visit) const {
    for (; tangled != 0; tangled &= tangled - 1)
      for_each_touch(follower(process, lowest_bit(tangled)), visit);
  }

  template <class Sites, class Count>
  ISOBIT_INLINE void write(const Sites& sites, const Link& link, const Count& count,
                           std::uint32_t events = 1) const {
    const std::uint32_t counter = link.step.counter();
    for_each_touch(link, [&](const Touch& touch) { sites.write(touch.offset, touch.after()); });
    count(counter, events);
  }

  // True also if that cannot be known. The order of the product is part of the result.
  template <class Sites>
  ISOBIT_INLINE bool accepts(const Sites& sites, int process, std::uint32_t luck, unsigned& seen) const {
    const Odds& odds = table<Odds>(index_.odds)[process];
    const Touch* influences = table<Touch>(index_.touches) + odds.first;
    double boltzmann = odds.boltzmann;
    unsigned around = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 2
#endif
    for (int index = 0; index < odds.count; ++index) {
      const Touch touch = influences[index];
      const unsigned state = sites.read(touch.offset);
      around |= state;
      boltzmann *= table<double>(index_.factors)[touch.states + (state < index_.wall ? state : index_.wall)];
    }
    seen |= around;
    return (around & kUnknown) != 0 || luck + 0.5 < odds.scale * rate_factor(odds.law, boltzmann);
  }

  // `live` has the followers that match, and perhaps some of the `doubtful` that do not.
  template <class Sites, class Count>
  ISOBIT_INLINE void follow(const Sites& sites, int process, std::uint32_t live, std::uint32_t doubtful,
                            Dice dice, const Count& count) const {
#ifndef __CUDA_ARCH__
    if constexpr (kShape > 0) {
      // A CPU cannot foresee whether any matches. If none does, it writes the process's own step once more.
      const std::uint32_t events = live != 0 ? 1 : 0;
      const int index = ranked_bit(live | 1U << kShape, choose(dice, count_bits(live)));
      const Link chosen = link(process, index, *part<Step>(process, follower_at(index) & -events));
      live &= ~chosen.tail.ends;
      write(sites, chosen, count, events);
    }
#endif
    while (live != 0) {
      for (std::uint32_t rest = live & doubtful; rest != 0; rest &= rest - 1) {
        const int index = lowest_bit(rest);
        for_each_touch(follower(process, index), [&](const Touch& touch) {
          if (sites.read(touch.offset) != touch.before()) live &= ~(1U << index);
        });
      }
      if (live == 0) return;
      const Link chosen = follower(process, ranked_bit(live, choose(dice, count_bits(live))));
      doubtful = chosen.tail.wakes;
      live = (live & ~chosen.tail.ends) | doubtful;
      write(sites, chosen, count);
    }
  }

  const std::byte* tables_;
  RuleIndex index_;
};

/// The sites around a cell of an array in which offsets are distances in memory.
struct PlainSites {
  State* cell;

  ISOBIT_INLINE unsigned read(Offset offset) const { return cell[offset]; }
  ISOBIT_INLINE void write(Offset offset, unsigned state) const { cell[offset] = static_cast<State>(state); }
};

}  // namespace isobit::surface
