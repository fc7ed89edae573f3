#pragma once

#include <array>
#include <string>
#include <vector>

#include "isobit/surface/import/zacros_file.hpp"

// The readers of a deck's files, in the order in which they must be called.
namespace isobit::surface::zacros {

/// A deck's names for things, each with the name that the case gives it.
struct Glossary {
  std::vector<std::string> in_deck;
  std::vector<std::string> in_case;

  /// The index of a line's word. `what` is the keyword that lists the names.
  std::size_t find(const Line& line, std::size_t word, const char* what) const;
};

/// The case so far, and what later files refer to.
struct Deck {
  Value tree;
  Glossary gases;
  /// In the case, these have a star for each foot.
  Glossary species;
  std::vector<int> feet;
  bool scales_all = false;
  std::vector<std::string> site_types;
  /// The lattice's cells along its two vectors.
  std::array<int, 2> size{1, 1};
  /// For each site of the unit cell, the whole cells that were taken off its coordinates.
  std::vector<std::array<int, 2>> shifts;

  /// A site type's name, from its name or its number.
  std::string site_type(const Line& line, std::size_t word) const;
  void caution(const std::string& text);
};

void read_simulation(File& file, Deck& deck);
void read_lattice(File& file, Deck& deck);
void read_energetics(File& file, Deck& deck);
void read_mechanism(File& file, Deck& deck);

/// Adds a line's `site_types`, `neighboring`, `angles`, `absl_orientation` or `no_mirror_images` to a
/// pattern's table. Returns false if it is none of these.
bool read_geometry(const Line& line, Deck& deck, Value& table);

}  // namespace isobit::surface::zacros
