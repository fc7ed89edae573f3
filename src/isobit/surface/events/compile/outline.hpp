#pragma once

#include <vector>

#include "isobit/surface/events/kernel/tables.hpp"
#include "isobit/surface/model/model.hpp"

namespace isobit::surface::events {

/// The cells of a lattice. Places that are one site of it fold into one.
struct Torus {
  Cell size{};
  std::array<bool, 3> periodic{};

  Place fold(Place place) const;
  friend bool operator==(const Torus&, const Torus&) = default;
};

/// The codes of each site of the unit cell: the states, then the site's poses, then the wall.
class Alphabet {
 public:
  explicit Alphabet(const Model& model);

  Index code(State state, Pose pose) const { return pose == kWhole ? state : pose_codes_[pose]; }
  Pose pose(int site, Index code) const { return code < states_ ? kWhole : poses_[site][code - states_]; }
  State state(int site, Index code) const {
    return code < states_ ? static_cast<State>(code) : pose_states_[pose(site, code)];
  }
  Index wall(int site) const { return states_ + static_cast<Index>(poses_[site].size()); }
  Index census_index(int site, Index code) const { return types_[site] * states_ + state(site, code); }
  int sites() const { return static_cast<int>(types_.size()); }

  friend bool operator==(const Alphabet&, const Alphabet&) = default;

 private:
  Index states_;
  std::vector<int> types_;
  std::vector<std::vector<Pose>> poses_;
  std::vector<Index> pose_codes_;
  std::vector<State> pose_states_;
};

/// A site that holds a code.
struct Need {
  Place place;
  Index code = 0;

  friend auto operator<=>(const Need&, const Need&) = default;
};

/// An energy that counts where all its needs are met.
struct Product {
  std::vector<Need> needs;
  double energy = 0;

  friend bool operator==(const Product&, const Product&) = default;
};

/// Moves sort by tier, then by group, and twins lie together.
struct Move {
  /// Which energy its rate follows.
  enum class Follows : std::uint8_t { kNone, kChange, kInitial };

  Tier tier = kTimed;
  /// The first is in cell 0.
  std::vector<Place> places;
  std::vector<Index> before;
  std::vector<Index> after;
  Index reaction = 0;
  Index kinetics = 0;
  Follows follows = Follows::kNone;
  std::vector<std::pair<Need, Index>> bystanders;  ///< with their strides

  bool changes(std::size_t term) const { return before[term] != after[term]; }
  friend auto operator<=>(const Move&, const Move&) = default;
};

/// Where in the model the numbers of one Kinetics come from.
struct Source {
  int reaction = 0;
  int placement = 0;
  Index table = 0;

  friend bool operator==(const Source&, const Source&) = default;
};

/// All of a model that its tables depend on, in codes and folded places.
struct Outline {
  /// Throws InputError if a pattern meets itself around the lattice.
  explicit Outline(const Model& model);

  Torus torus;
  bool has_walls = false;
  Alphabet alphabet;
  int census_size = 0;
  int reactions = 0;
  bool has_ramp = false;
  /// None has a rate constant of 0.
  std::vector<Move> moves;
  std::vector<Source> sources;
  /// The number of bystanders' factors, after a first one of 1.
  Index factors = 1;
  /// A molecule is stood for by its first foot.
  std::vector<Product> figures;

  friend bool operator==(const Outline&, const Outline&) = default;
};

}  // namespace isobit::surface::events
