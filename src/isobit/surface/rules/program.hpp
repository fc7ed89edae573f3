#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "isobit/surface/model/model.hpp"

// A mechanism compiled for trials. Places are counted from the cell at which a trial is made.
namespace isobit::surface {

inline constexpr int kMostProcesses = 8192;
/// A state's top bit marks it as unknown, and one more state is a wall.
inline constexpr int kMostTrialSpecies = 126;
/// The instant reactions that may follow one process are the bits of a word.
inline constexpr int kMostFollowers = 32;

/// The cells from `low` to `high`, both included.
struct Box {
  Cell low{};
  Cell high{};

  void include(const Cell& cell);
  int width(int axis) const { return high[axis] - low[axis] + 1; }
  int reach(int axis) const { return -low[axis] > high[axis] ? -low[axis] : high[axis]; }
};

/// Events are counted by reaction and by what they do to the census, which then needs no scan of the lattice.
struct Counter {
  int reaction = 0;
  std::vector<std::pair<int, int>> census_changes;  ///< by Model::census_index

  friend bool operator==(const Counter&, const Counter&) = default;
};

struct Change {
  std::vector<Term> terms;
  int counter = 0;
};

/// One of Program::instants at a cell. Where several compete, they are numbered in this order.
struct Spot {
  Cell cell{};
  int instant = 0;

  friend auto operator<=>(const Spot&, const Spot&) = default;
};

/// An instant reaction that a process may set off, at once or through others.
struct Follower {
  Spot spot;
  Change change;
  /// The followers that cannot match once this one has happened, and those that it may make match.
  std::uint32_t ends = 0;
  std::uint32_t wakes = 0;
};

/// A site whose state multiplies a process's Boltzmann factor.
struct Influence {
  Place place;
  std::vector<double> factors;  ///< by state
};

/// A placement of a reaction at one of its anchors: what a trial may try.
struct Process {
  Change change;
  /// Its largest rate over all surroundings, at which it is tried.
  double rate = 0;
  /// A trial that fits is accepted with probability scale * rate_factor(law, boltzmann * the influences).
  double scale = 1;
  RateLaw law = RateLaw::kInitialState;
  double boltzmann = 1;
  std::vector<Influence> influences;
  std::vector<Follower> followers;

  /// Every site that it may read or write, followers included.
  std::vector<Place> footprint() const;
  Box box() const;
};

/// A column of Walker's alias table: a 32-bit word that falls in it picks `below` if it is under `threshold`.
struct alignas(8) AliasColumn {
  std::uint32_t threshold = 0;
  std::uint32_t below_and_above = 0;  ///< two processes, `below` in the low half
};

struct Program {
  std::vector<Counter> counters;
  std::vector<Change> instants;
  std::vector<Process> processes;
  /// A word's top bits pick the column.
  std::vector<AliasColumn> alias;
  /// Trials per cell and unit time.
  double trial_rate = 0;
  /// Around all that any process may read or write, and all that it may write.
  Box reads;
  Box writes;
  /// Why a trial's effects cannot be listed beforehand, so that only one trial can run at a time; or nothing.
  /// The processes then have no followers.
  std::string serial_reason;
};

/// Why a model cannot be compiled for trials, such as "it has a temperature ramp"; or nothing.
std::string trial_obstacle(const Model& model);

/// Throws InputError for rates past a limit, or for a mechanism that meets itself around a periodic lattice.
Program compile(const Model& model);

}  // namespace isobit::surface
