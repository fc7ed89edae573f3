#pragma once

#include "isobit/io/setting.hpp"
#include "isobit/surface/model/lattice.hpp"

namespace isobit::surface {

/// Patterns, bonds and interactions reach this many cells at most.
inline constexpr int kMostReach = 12;

Lattice read_lattice(const Setting& table);

/// A number for each of the lattice's axes, none beyond `limit` in size.
Vector read_vector(const Setting& setting, int axes, double limit);

/// A whole number of cells along each axis, none beyond kMostReach.
Cell read_cell(const Setting& setting, int axes);

/// Blames `user` unless the lattice's sites are few and far enough apart to be found by distance.
void require_distances(const Setting& user, const Lattice& lattice);

}  // namespace isobit::surface
