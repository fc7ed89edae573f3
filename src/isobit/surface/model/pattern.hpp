#pragma once

#include <cstdint>
#include <vector>

#include "isobit/surface/model/model.hpp"

namespace isobit::surface {

/// Which images of a pattern count besides the pattern itself.
enum class Symmetry : std::uint8_t { kAll, kRotations, kNone };

inline constexpr int kAnyType = -1;

/// A reaction's sites as a user describes them, one entry for each term of the equation.
struct Pattern {
  std::vector<State> before;
  std::vector<State> after;
  std::vector<int> types;
  /// In units of the cell's vectors. Without them, one term is a site and two are neighbours.
  std::vector<Vector> offsets;
  Symmetry symmetry = Symmetry::kAll;
};

/// All the ways in which a pattern lies on the lattice, up to shifts by whole cells.
std::vector<Placement> placements_of(const Pattern& pattern, const Lattice& lattice);

/// Terms in a form that is the same for all that make the same change: sorted, with the first in cell 0.
std::vector<Term> normal_form(std::vector<Term> terms);

/// The terms as they are seen from another cell.
std::vector<Term> seen_from(std::vector<Term> terms, Cell cell);

}  // namespace isobit::surface
