#pragma once

#include <cstddef>
#include <cstdint>

#include "isobit/surface/events/kernel/entries.hpp"

// A compiled mechanism and the memory of a run, as blocks of bytes that may lie on any device.
namespace isobit::surface::events {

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

struct FieldTables {
  /// For each site, or 0 without fields.
  Index slots = 0;
  At<Probe> probes;
  At<Ripple> ripples;
  At<Range> ripples_by_move;
  /// The ripples that give a cell's fields from nothing.
  Range whole;
  /// In the busy part of a run's block.
  At<double> values;
  Index unused = 0;
};

struct TierTables {
  Index groups = 0;
  /// Of the tree above the rates, or above each class's bits; and where each level starts in it.
  Index levels = 0;
  Index level_start[kMostLevels] = {};

  // For a tree of sums.
  At<Root> roots;
  At<double> sums;
  At<Index> fits;
  /// The leaves that the last event changed, and their sums before it.
  At<Job> leaf_jobs;
  At<double> old_sums;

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
  At<std::int32_t> class_nodes;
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
  FieldTables fields;
  TierTables tiers[kTiers];

  // In the mechanism's block.
  At<Effect> effects;
  At<Write> writes;
  At<Rating> ratings;
  /// By fit.
  At<Twins> twins;
  At<Row> rows;
  At<Branch> branches;
  At<Watch> bystanders;
  /// A node has a child for each code: a node, or at a group's last site minus a fit. Node 0 leads to itself.
  At<std::int32_t> matcher;
  At<Index> group_places;
  At<Neighbour> neighbours;
  /// For each move, its feelers. All are timed.
  At<Range> felt;
  At<Feeler> feelers;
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
  /// A 0, and then an entry for each Outcome.
  At<double> outcome_rates;
  /// Then comes the part that every event uses, from whose start the tiers' arrays and the following count.
  Index busy_start = 0;
  Index busy_bytes = 0;
  At<double> census;
  At<double> integral;
  At<std::byte> codes;
  /// For the work of one event on a tree.
  At<Index> paths;
  At<Job> twin_jobs;
  At<double> twin_rates;
  Index unused_too = 0;
};

}  // namespace isobit::surface::events
