#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "isobit/arithmetic/host_device.hpp"
#include "isobit/surface/rules/program.hpp"

// A Program as flat tables, for Rules.
namespace isobit::surface {

/// A state with this bit stands for any: a tile cannot know what its neighbours have done there.
inline constexpr unsigned kUnknown = 0x80;
/// No site holds this.
inline constexpr State kNoState = 0x7F;

/// A distance in memory, as wide as the device's addresses are where the sites lie.
#ifdef __CUDA_ARCH__
using Offset = int;
#else
using Offset = std::ptrdiff_t;
#endif

/// A Term, with its place as an offset in memory.
struct alignas(8) Touch {
  int offset = 0;
  std::uint32_t states = kNoState;

  ISOBIT_INLINE unsigned before() const { return states & 0xFF; }
  ISOBIT_INLINE unsigned after() const { return states >> 8; }
};

/// A condition on a site in one word: its offset times 256, plus the state that it must hold.
struct Check {
  static constexpr int kFarthest = (1 << 23) - 1;

  int word = kNoState;

  ISOBIT_INLINE Offset offset() const { return offset_of(Offset{word}); }
  /// 0 if a site in this state meets it, below 0 if the state is unknown, and otherwise above.
  ISOBIT_INLINE int miss(unsigned state) const { return miss_of(word, static_cast<int>(state)); }

  /// The same for vectors of them.
  template <class Ints>
  ISOBIT_INLINE static Ints offset_of(const Ints& words) {
    return words >> 8;
  }
  template <class Ints>
  ISOBIT_INLINE static Ints miss_of(const Ints& words, const Ints& states) {
    return (states ^ words) << 24 >> 24;
  }
};

/// The first two conditions of a process.
struct alignas(8) Glance {
  Check first;
  Check second;
};

/// The start of a Change, which is all of it in a plain mechanism. One of a single site has that site twice,
/// so that the commonest patterns need no loop.
struct alignas(16) Step {
  int first_offset = 0;
  int second_offset = 0;
  /// Those of the first Touch, under those of the second.
  std::uint32_t states = 0;
  /// Its counter, over the low half of Tail::ends.
  std::uint32_t counter_and_ends = 0;

  ISOBIT_INLINE Touch first() const { return {first_offset, states & 0xFFFF}; }
  ISOBIT_INLINE Touch second() const { return {second_offset, states >> 16}; }
  ISOBIT_INLINE std::uint32_t counter() const { return counter_and_ends >> 16; }
};

/// The rest of a Change.
struct Tail {
  /// Any further touches: their index among the touches times 256, plus their number.
  std::uint32_t more = 0;
  /// Of a follower, as in Follower. Of a process, `ends` has the followers that change their probe's site,
  /// and `wakes` the tangled ones, for which a probe does not tell all.
  std::uint32_t ends = 0;
  std::uint32_t wakes = 0;
};

/// What a trial needs of its process lies together: its Step, its Glance, a probe for each follower, and the
/// followers' Steps. A probe is the Check of a follower that its process leaves open.
namespace record {
inline constexpr int kGlance = sizeof(Step);
inline constexpr int kProbes = kGlance + sizeof(Glance);

/// `room` is for so many followers.
ISOBIT_HD constexpr int followers(int room) {
  return (kProbes + room * static_cast<int>(sizeof(Check)) + 15) & ~15;
}
ISOBIT_HD constexpr int bytes(int room) { return followers(room) + room * static_cast<int>(sizeof(Step)); }
}  // namespace record

/// What decides whether a process that fits is accepted; see Process.
struct alignas(16) Odds {
  double scale = 0;  ///< times 2^32
  double boltzmann = 1;
  /// Influences among the touches, where `states` is the index of their factors.
  int first = 0;
  int count = 0;
  RateLaw law = RateLaw::kInitialState;
};

/// The process that a word picks from its AliasColumn, or the same for vectors of them. A column is too low
/// for the difference to overflow.
template <class Words>
ISOBIT_INLINE Words alias_choice(const Words& word, const Words& threshold, const Words& below_and_above) {
#ifdef __CUDA_ARCH__
  return word < threshold ? below_and_above & 0xFFFF : below_and_above >> 16;
#else
  return below_and_above >> (~(word - threshold) >> 27 & 16) & 0xFFFF;
#endif
}

/// The shape of a mechanism. A plain one has patterns of one or two sites and no tangled followers, and its
/// shape is the room that each process has for followers. Code is compiled for each shape, with its loops
/// unrolled.
inline constexpr int kAnyShape = -1;

template <class Action>
auto with_shape(int shape, const Action& action) {
  if (shape == 0) return action(std::integral_constant<int, 0>{});
  if (shape == 6) return action(std::integral_constant<int, 6>{});
  if (shape == 12) return action(std::integral_constant<int, 12>{});
  return action(std::integral_constant<int, kAnyShape>{});
}

/// Where the tables lie in one block of memory, in bytes. The records come first.
struct RuleIndex {
  int alias = 0;
  /// For each process its own, and then its followers'.
  int tails = 0;
  int touches = 0;
  int odds = 0;
  int factors = 0;
  int bytes = 0;
  int alias_shift = 31;
  int shape = kAnyShape;
  /// Every process has room for this many.
  int followers = 0;
  int record_bytes = 0;
  /// The state of sites beyond a closed edge, one more than any species.
  unsigned wall = 0;
  /// Bit s is clear if no process can start at a cell whose first site is in state s. The last bit is for all
  /// higher states, and is set.
  std::uint32_t starts = 1U << 31;
  bool has_odds = false;
};

}  // namespace isobit::surface
