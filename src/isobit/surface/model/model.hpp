#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isobit/compute/errors.hpp"
#include "isobit/surface/model/lattice.hpp"
#include "isobit/surface/model/rate_law.hpp"

// The physics of a case, as plain data that knows nothing of trials, tiles or devices.
namespace isobit::surface {

/// The species on a site: an index into Model::species.
using State = std::uint8_t;
/// Which foot of which molecule stands on a site: an index into Model::stances. A site is described in full
/// by its state and its pose, and a pose other than kWhole implies the state and the site of the unit cell.
using Pose = std::int32_t;

inline constexpr State kEmpty = 0;
/// The pose of an empty site, and of every molecule that covers one site.
inline constexpr Pose kWhole = 0;
/// The empty site counts as one.
inline constexpr int kMostSpecies = 255;

/// One foot of a molecule on several sites, in one orientation.
struct Stance {
  State state = kEmpty;
  int foot = 0;
  /// All the molecule's feet in order, as seen from the cell of this one.
  std::vector<Place> feet;

  friend auto operator<=>(const Stance&, const Stance&) = default;
};

/// A site of a pattern: what it must hold, and what it is left with. A pattern lists all feet of a molecule.
struct Term {
  Place place;
  State before = kEmpty;
  State after = kEmpty;
  Pose pose_before = kWhole;
  Pose pose_after = kWhole;

  bool changes() const { return before != after || pose_before != pose_after; }
  friend auto operator<=>(const Term&, const Term&) = default;
};

/// A site that moves a placement `stride` entries along Reaction::rate_table while it holds `state`.
/// One beyond a closed edge holds nothing.
struct Bystander {
  Place place;
  State state = kEmpty;
  int stride = 0;

  friend auto operator<=>(const Bystander&, const Bystander&) = default;
};

/// One orientation of a reaction. It stands at every cell of the lattice, and no two make the same change.
struct Placement {
  /// The first is in cell 0.
  std::vector<Term> terms;
  /// The terms that can play the equation's first changing site: both ends of a bond for `O* + O*`.
  std::vector<int> anchors;
  /// How often it counts: once, unless the case counts the orderings of a pattern's sites.
  int weight = 1;
  Barrier barrier;
  std::vector<Bystander> bystanders;
};

/// A step in one direction. The rate of a placement at temperature T is the product of
///  - `placement.weight`;
///  - `rate` as it has drifted by T, or the entry of `rate_table` that its bystanders pick;
///  - exp(-placement.barrier.at(dH) / kT), with dH the change in the energy of all clusters;
///  - unless the law is kBep, rate_factor(law, exp(x / kT)). There x is -dH, or for kInitialState the energy
///    beforehand of the figures that include a changing site.
struct Reaction {
  std::string name;
  Location location;
  /// Per placement and unit time, at the starting temperature, with the pressures of its gases.
  double rate = 0;
  bool instant = false;
  RateLaw law = RateLaw::kInitialState;
  /// The net production of each of Model::gases.
  std::vector<int> gas;
  std::vector<Placement> placements;
  /// Empty without bystanders. It never stands beside a ramp or a barrier.
  std::vector<double> rate_table;
  /// ln(prefactor) changes as the sum of these times ln T, 1/T, T, T^2, T^3 and T^4.
  std::array<double, 6> drift{};
  /// The reaction that undoes it, which is itself for a hop; or -1.
  int reverse = -1;
  /// Whether stiffness scaling may slow it. Its reverse has the same value.
  bool scalable = false;

  bool can_happen() const {
    return instant || (rate_table.empty() ? rate : std::ranges::max(rate_table)) > 0;
  }
};

/// An energy for each place where sites hold given species. Its terms are sorted and change nothing, the
/// first is in cell 0, and it stands once at every cell where it crosses no closed edge.
struct Figure {
  std::vector<Term> terms;
  double energy = 0;
};

/// A term of the lattice's energy, with its orientations. The same figure may occur in several.
struct Cluster {
  std::string name;
  Location location;
  std::vector<Figure> figures;
  /// How often some figure has the energy that the case gives, if that is not once.
  double miscount = 1;
};

/// An energy for each pair of sites that hold two species. Every pair is listed from both of its ends.
struct PairEnergy {
  int site = 0;  ///< in cell 0
  State state = kEmpty;
  Place other;
  State other_state = kEmpty;
  double energy = 0;  ///< in units of kT
};

struct Conditions {
  /// In K at time 0, or 0 if the case gives none.
  double temperature = 0;
  /// In K per unit time.
  double ramp = 0;
  /// kT at time 0 in the unit of the energies. It is 0 only if the case has no energies.
  double thermal_energy = 0;

  constexpr double temperature_at(double time) const { return temperature + ramp * time; }
  constexpr double thermal_energy_at(double time) const {
    return ramp == 0 ? thermal_energy : thermal_energy * (temperature_at(time) / temperature);
  }
};

/// How fast steps that are in equilibrium with their reverse are slowed.
struct Stiffness {
  /// Events between adjustments.
  std::int64_t check_every = 100000;
  /// Such steps are kept between these multiples of the frequency of the fastest other step.
  double min_separation = 50;
  double max_separation = 100;
  /// A step is in equilibrium when forward / (forward + reverse) is this near 1/2,
  double tolerance = 0.05;
  /// and it has happened this often since the last adjustment.
  std::int64_t min_events = 10;
  /// By how much a slowed step that has left equilibrium is sped up again.
  double upscaling_factor = 5;
  /// The most that one adjustment may speed a step up, or slow it down.
  double upscaling_limit = 100;
  double downscaling_limit = 2;
};

/// Molecules that are put on free sites at random before the run.
struct Seeding {
  Location location;
  std::int64_t count = 0;
  std::vector<Placement> placements;
};

struct Model {
  Lattice lattice;
  std::vector<std::string> species{"empty"};
  /// By state: the number of sites that a molecule covers, whether its feet are alike, and its name in
  /// Zacros's output.
  std::vector<int> feet{1};
  std::vector<bool> symmetric{false};
  std::vector<std::string> labels{"*"};
  /// By pose.
  std::vector<Stance> stances{Stance{}};
  /// All whose net production is counted: gases, and counters such as kmcos's.
  std::vector<std::string> gases;
  std::vector<Reaction> reactions;
  /// The whole energy of the lattice.
  std::vector<Cluster> clusters;
  /// Once more the clusters' figures of two sites, in the form that the asynchronous engine takes.
  std::vector<PairEnergy> pair_energies;
  Conditions conditions;
  /// Only if the case asks for it.
  std::optional<Stiffness> stiffness;
  /// The molecules that the start has on given sites, as the `after` of terms, and those at random ones.
  std::vector<Term> placed;
  std::vector<Seeding> seedings;
  /// What was doubtful in the case as it was written.
  std::vector<std::string> cautions;

  int species_count() const { return static_cast<int>(species.size()); }
  bool has_poses() const { return stances.size() > 1; }
  bool has_seeds() const { return !placed.empty() || !seedings.empty(); }
  /// Sites are counted by type and species, in a table of this size.
  int census_size() const { return static_cast<int>(lattice.site_types.size()) * species_count(); }
  int census_index(int site, State state) const { return lattice.sites[site].type * species_count() + state; }
};

}  // namespace isobit::surface
