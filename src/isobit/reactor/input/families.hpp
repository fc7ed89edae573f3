#pragma once

#include <vector>

#include "isobit/reactor/input/constants.hpp"

namespace isobit::reactor {

inline constexpr int kMostFamilies = 64;

/// Reads the fission spectra, the families of delayed neutrons and the velocities of a material. A key that
/// the case does not give it comes from `[kinetics]`, and failing that from its library.
void read_families(const Lineage& lineage, const Setting& kinetics, Material& material);

/// Gives a material as many families as `fuel`, and what it lacks of that one's decay constants, delayed
/// spectra and velocities. Flowing precursors decay where nothing fissions, too.
void fill_families(const Material& fuel, Material& material);

}  // namespace isobit::reactor
