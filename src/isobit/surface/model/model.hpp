#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isobit/compute/errors.hpp"
#include "isobit/surface/model/lattice.hpp"
#include "isobit/surface/model/rate_law.hpp"

// The physics of a case, as plain data that knows nothing of trials, tiles or devices.
namespace isobit::surface {

/// What a site holds: an index into Model::species.
using State = std::uint8_t;

inline constexpr State kEmpty = 0;
/// The empty site counts as one.
inline constexpr int kMostSpecies = 126;

/// A site of a pattern: what it must hold, and what it is left with.
struct Term {
  Place place;
  State before = kEmpty;
  State after = kEmpty;

  bool changes() const { return before != after; }
  friend auto operator<=>(const Term&, const Term&) = default;
};

/// One orientation of a reaction. It stands at every cell of the lattice, and no two make the same change.
struct Placement {
  /// The first is in cell 0.
  std::vector<Term> terms;
  /// The terms that can play the equation's first changing site: both ends of a bond for `O* + O*`.
  std::vector<int> anchors;
};

/// A step in one direction.
struct Reaction {
  std::string name;
  Location location;
  /// Per placement and unit time, without interactions.
  double rate = 0;
  bool instant = false;
  RateLaw law = RateLaw::kInitialState;
  /// The net production of each of Model::gases.
  std::vector<int> gas;
  std::vector<Placement> placements;
};

/// An energy for each pair of sites that hold two species. Every pair is listed from both of its ends.
struct PairEnergy {
  int site = 0;  ///< in cell 0
  State state = kEmpty;
  Place other;
  State other_state = kEmpty;
  double energy = 0;  ///< in units of kT
};

struct Model {
  Lattice lattice;
  std::vector<std::string> species{"empty"};
  std::vector<std::string> gases;
  std::vector<Reaction> reactions;
  std::vector<PairEnergy> pair_energies;

  int species_count() const { return static_cast<int>(species.size()); }
  /// Sites are counted by type and species, in a table of this size.
  int census_size() const { return static_cast<int>(lattice.site_types.size()) * species_count(); }
  int census_index(int site, State state) const { return lattice.sites[site].type * species_count() + state; }
};

}  // namespace isobit::surface
