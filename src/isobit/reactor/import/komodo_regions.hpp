#pragma once

#include <string>
#include <vector>

#include "isobit/io/value.hpp"
#include "isobit/reactor/import/komodo_cards.hpp"
#include "isobit/reactor/mesh/catalogue.hpp"

namespace isobit::reactor {

/// The box of regions of a KOMODO deck, and what its cards put into each.
class KomodoRegions {
 public:
  /// Reads %GEOM into a case's [geometry] and [boundary], all but the maps.
  KomodoRegions(KomodoCard& card, int materials, Value& tree);

  int columns() const { return size_[0]; }
  /// A map of numbers up to `highest`, from the north.
  std::vector<int> read_plane(KomodoCard& card, const char* what, int highest) const;
  /// Reads the last part of %ADF.
  void read_rotations(KomodoCard& card);
  /// Reads %ESRC.
  void read_sources(KomodoCard& card, int groups);
  /// Writes the maps, and adds the materials that they need.
  void write_maps(Value& geometry, Value& materials);

 private:
  struct Region {
    int material = 0;
    int quarter_turns = 0;
    std::vector<double> source;
  };

  Region& region(const KomodoCard& card, int x, int y, int z);
  void turn(const KomodoCard& card, const std::vector<int>& box, int turns);
  std::string name_of(const Region& region, Value& materials);

  std::vector<int> size_;
  std::vector<Region> regions_;  ///< by layer, and then from the north
  Catalogue sources_;
  Location source_location_;
};

}  // namespace isobit::reactor
