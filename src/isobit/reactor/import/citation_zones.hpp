#pragma once

#include <array>
#include <vector>

#include "isobit/io/value.hpp"
#include "isobit/reactor/import/citation_cards.hpp"
#include "isobit/reactor/mesh/division.hpp"

namespace isobit::reactor {

/// The mesh and the zones of a CITATION deck, in its own directions: to the right, down, and to the back.
class CitationZones {
 public:
  /// Section 004.
  void read_mesh(CitationCards& cards, const Geometry& geometry);
  /// Section 005.
  void read_regions(CitationCards& cards);
  /// Section 006. Regions are split where a box ends inside them.
  void read_overlays(CitationCards& cards);

  const std::vector<int>& zones() const { return zones_; }
  bool mirrors_in_diagonal() const;
  /// Sets the widths, the cells and the maps of a case's geometry. Zone `black` is outside.
  void write(const Geometry& shape, int black, Value& geometry) const;

 private:
  int count(int axis) const { return static_cast<int>(axes_[axis].size()); }
  /// The region that starts after `cells` cells of an axis.
  int split(int axis, int cells);
  void paint(CitationCards& cards, std::size_t column, int zone);

  std::array<std::vector<Piece>, 3> axes_;
  int dimensions_ = 0;
  int radial_power_ = 1;
  std::vector<int> zones_;
};

}  // namespace isobit::reactor
