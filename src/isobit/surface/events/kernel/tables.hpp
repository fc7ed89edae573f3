#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

#include "isobit/surface/model/rate_law.hpp"
#include "isobit/surface/trials/random.hpp"

// A compiled mechanism and the memory of a run, as blocks of bytes that may lie on any device.
//
// A *move* is a placement of a reaction, and a *group* is all the moves on the same sites. Both stand at
// every cell. A *place* is the number of a site as seen from a cell. A *code* is what a site holds: its
// state, or one for each pose that it can have, or the wall beyond a closed edge.
namespace isobit::surface::events {

using Index = std::uint32_t;

/// Sums and counts are kept in trees whose nodes have this many children.
inline constexpr int kFan = 8;
inline constexpr int kFanBits = 3;
inline constexpr int kMostLevels = 12;
/// The census is padded to a multiple of this.
inline constexpr int kCensusBlock = 4;

/// Where an array lies in a block of bytes.
template <class T>
struct At {
  Index offset = 0;

  ISOBIT_INLINE T* in(std::byte* block) const { return reinterpret_cast<T*>(block + offset); }
  ISOBIT_INLINE const T* in(const std::byte* block) const {
    return reinterpret_cast<const T*>(block + offset);
  }
};

struct alignas(8) Range {
  Index first = 0;
  Index last = 0;
};

struct alignas(16) Write {
  Index place = 0;
  Index code = 0;
  Index census_from = 0;
  Index census_to = 0;
};

/// Instant moves are chosen like the others, from tables of their own.
enum Tier : std::uint8_t { kTimed, kInstant, kTiers };

/// What a move does.
struct alignas(16) Effect {
  Range writes;
  /// The groups whose rate it may change: entries of Tables::neighbours, or of Tables::updates.
  Range affected[kTiers];
  Index reaction = 0;
  Index unused = 0;
};

/// A site whose code picks an energy from those that begin at `first`.
struct alignas(8) Row {
  Index place = 0;
  Index first = 0;
};

/// A node of a tree of figures, listed depth first. Unless its site holds `code`, the walk goes on at `skip`.
struct alignas(16) Branch {
  Index place = 0;
  Index code = 0;
  Index skip = 0;
  Index energy = 0;
};

/// An energy as a function of the sites around a cell.
struct Form {
  Range rows;
  Range branches;
};

struct Watch {
  Index place = 0;
  Index code = 0;
  Index stride = 0;
};

/// What a move's rate depends on.
struct alignas(8) Rating {
  Form form;
  Range bystanders;
  /// The part of the energy that the move's own sites fix.
  Index own_energy = 0;
  Index kinetics = 0;
  /// Whether the next move needs the same codes on the same sites.
  Index has_twin = 0;
  Index unused = 0;
};

/// A group at the cell whose first site is at `place`.
struct alignas(8) Neighbour {
  Index place = 0;
  Index group = 0;

  friend auto operator<=>(const Neighbour&, const Neighbour&) = default;
};

/// A group's key is the sum of its sites' codes times their strides, and picks one of Tables::classes.
struct alignas(8) Digit {
  Index place = 0;
  Index stride = 0;
};

struct Key {
  Range digits;
  Index base = 0;
  Index unused = 0;
};

/// How a move changes the key of a group. Sites that the move does not know add TierTables::width digits.
struct alignas(8) Update {
  Index place = 0;
  Index old_base = 0;
  Index new_base = 0;
  Index first_digit = 0;
  /// Most updates have one digit at most, and it saves a load to have the first here.
  Digit digit;
};

/// A class is a group in all surroundings that give it the same moves at the same rates.
struct alignas(16) ClassMoves {
  Range outcomes;
  Index first_move = 0;
  Index unused = 0;
};

struct TierTables {
  Index groups = 0;
  /// Of the tree above the rates, or above each class's bits; and where each level starts in it.
  Index levels = 0;
  Index level_start[kMostLevels] = {};

  // For a tree of sums.
  At<std::int32_t> roots;
  At<double> sums;

  // For counts by class.
  Index classes = 0;
  Index class_rows = 0;
  Index width = 0;
  Index words = 0;
  Index nodes = 0;
  At<Key> keys;
  At<ClassMoves> class_moves;
  At<double> class_rates;
  At<std::int32_t> class_counts;
  At<std::uint64_t> class_bits;
  At<Index> class_nodes;
};

/// The numbers of a move that a scan may vary.
struct Kinetics {
  Barrier barrier;
  double prefactor = 0;
  /// The barrier with no other molecule near, and its Boltzmann factor, which saves computing that.
  double lone_barrier = 0;
  double lone_factor = 0;
  /// Where its bystanders' factors begin.
  Index table = 0;
  RateLaw law = RateLaw::kBep;
};

/// How a prefactor follows a ramp, and the most that its exponent reaches in the present window.
struct Drift {
  std::array<double, 6> terms{};
  double ceiling = 0;
  bool drifts = false;
};

/// The first thing in a mechanism's block.
struct Tables {
  /// With those of walls.
  Index cells = 0;
  Index places = 0;
  Index census_size = 0;
  Index reactions = 0;
  Index by_class = 0;
  Index has_instants = 0;
  Index has_ramp = 0;
  Index unused = 0;
  std::int64_t longest_chain = 0;
  Form cell_energy;
  TierTables tiers[kTiers];

  // In the mechanism's block.
  At<Effect> effects;
  At<Write> writes;
  At<Rating> ratings;
  At<Row> rows;
  At<Branch> branches;
  At<Watch> bystanders;
  /// A node is a place and then a child for each code: 0 for none, or the complement of a move.
  At<std::int32_t> matcher;
  At<Neighbour> neighbours;
  At<Update> updates;
  At<Digit> digits;
  At<std::uint8_t> classes;
  At<Index> outcome_moves;

  // In the geometry's block: for each way of lying near the edges the offsets of all places, and each cell's
  // way.
  At<std::int32_t> offsets;
  At<std::uint16_t> edges;

  // In a run's block, after its Head.
  At<std::int64_t> events;
  At<Kinetics> kinetics;
  At<double> factors;
  At<Drift> drifts;
  At<double> outcome_rates;
  /// Then comes the part that every event uses, from whose start the tiers' arrays and the following count.
  Index busy_start = 0;
  Index busy_bytes = 0;
  At<double> census;
  At<double> integral;
  At<Index> dirty;
  At<std::byte> codes;
  Index unused_too = 0;
};

}  // namespace isobit::surface::events
