#pragma once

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

/// A Term, with its place as an offset in memory.
struct alignas(8) Touch {
  int offset = 0;
  std::uint32_t states = kNoState;

  ISOBIT_INLINE unsigned before() const { return states & 0xFF; }
  ISOBIT_INLINE unsigned after() const { return states >> 8; }
};

/// The one condition of a follower that its process leaves open, on the sites before the process writes.
struct alignas(8) Probe {
  int offset = 0;
  unsigned state = kNoState;
};

/// The first two conditions of a process, each an offset times 256 plus a state.
struct alignas(8) Glance {
  static constexpr int kFarthest = (1 << 23) - 1;

  int first = 0;
  int second = 0;
};

/// A Change. One of a single site has it twice, so that the commonest patterns need no loop.
struct alignas(16) Step {
  Touch first;
  Touch second;
  std::uint32_t counter = 0;
  /// Any further touches: their index among the touches times 256, plus their number.
  std::uint32_t more = 0;
  /// Of a follower, as in Follower. Of a process, `ends` has the followers that change their probe's site,
  /// and `wakes` the tangled ones, for which a probe does not tell all.
  std::uint32_t ends = 0;
  std::uint32_t wakes = 0;
};

/// What decides whether a process that fits is accepted; see Process.
struct alignas(16) Odds {
  double scale = 0;  ///< times 2^32
  double boltzmann = 1;
  /// Influences among the touches, where `states` is the index of their factors.
  int first = 0;
  int count = 0;
  RateLaw law = RateLaw::kInitialState;
};

/// Two coordinates in a word, so that one addition moves both.
ISOBIT_HD constexpr std::uint32_t packed(int x, int y) { return static_cast<std::uint32_t>(x + y * 65536); }

/// A process's Box.
struct alignas(16) Reach {
  std::uint32_t low_xy = 0;
  std::uint32_t high_xy = 0;
  int low_z = 0;
  int high_z = 0;
};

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

/// Where the tables lie in one block of memory, in bytes. The alias table comes first.
struct RuleIndex {
  int glances = 0;
  int steps = 0;
  int follower_steps = 0;
  int probes = 0;
  int touches = 0;
  int odds = 0;
  int factors = 0;
  int reaches = 0;
  int bytes = 0;
  int alias_shift = 31;
  int shape = kAnyShape;
  /// Every process has room for this many.
  int followers = 0;
  /// The state of sites beyond a closed edge, one more than any species.
  unsigned wall = 0;
  /// Bit s is clear if no process can start at a cell whose first site is in state s. The last bit is for all
  /// higher states, and is set.
  std::uint32_t starts = 1U << 31;
  bool has_odds = false;
};

}  // namespace isobit::surface
