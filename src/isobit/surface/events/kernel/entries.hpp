#pragma once

#include <array>
#include <cstdint>

#include "isobit/surface/model/rate_law.hpp"

// The entries of a compiled mechanism's tables.
//
// A *move* is a placement of a reaction, and a *group* is all the moves on the same sites. Both stand at
// every cell. A *place* is the number of a site as seen from a cell. A *code* is what a site holds: its
// state, or one for each pose that it can have, or the wall beyond a closed edge. Moves of a group that need
// the same codes are *twins*. A *fit* is 1 more than the first of the twins that are possible, or 0 if none
// is. Blocks are compared byte by byte, so members named `unused` stand where there would be padding.
namespace isobit::surface::events {

using Index = std::uint32_t;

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
  /// The groups whose fit it may change, in Tables::neighbours; or whose class, in Tables::updates.
  Range affected[kTiers];
  Index reaction = 0;
  /// Shared by all moves that swap the same codes on the same sites, either way.
  Index swap = 0;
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
  /// The part that they do not change.
  Index constant = 0;
  Index unused = 0;
};

/// A changing site, with the slots of its codes among its fields. Slot 0 holds 0.
struct Probe {
  Index place = 0;
  Index before = 0;
  Index after = 0;
};

/// What a move adds to one field.
struct alignas(16) Ripple {
  Form form;
  Index place = 0;
  Index slot = 0;
};

struct Watch {
  Index place = 0;
  Index code = 0;
  Index stride = 0;
};

/// What a move's rate depends on.
struct alignas(16) Rating {
  Form form;
  Range probes;
  Range bystanders;
  Index kinetics = 0;
  Index unused = 0;
};

/// The moves of a fit.
struct alignas(16) Twins {
  Index count = 0;
  /// The same, or 0 if no rate of theirs depends on other sites. Tables::outcome_rates then has the running
  /// sums of their rates, up to the entry `total`.
  Index varying = 0;
  Index total = 0;
  Index unused = 0;
};

/// Where the search for a group's fit begins in Tables::matcher, and its sites in Tables::group_places.
struct alignas(16) Root {
  Range places;
  std::int32_t node = 0;
  Index unused = 0;
};

/// A group at the cell whose first site is at `place`.
struct alignas(8) Neighbour {
  Index place = 0;
  Index group = 0;
};

/// A group that a move leaves its fit, but perhaps not its rate.
struct Feeler {
  Index place = 0;
  Index group = 0;
  /// The `bit_of` each fit whose rate may change.
  Index fits = 0;

  ISOBIT_INLINE static Index bit_of(Index fit) { return Index{fit != 0} << (fit % 32); }
};

/// A rate that must be worked out anew: that of a leaf of the tree, or of one of its twins.
struct alignas(16) Job {
  Index leaf;
  Index cell;
  Index fit;
  Index old_fit;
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

}  // namespace isobit::surface::events
