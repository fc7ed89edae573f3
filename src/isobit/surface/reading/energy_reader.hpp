#pragma once

#include "isobit/surface/reading/conditions_reader.hpp"
#include "isobit/surface/reading/pattern_reader.hpp"

namespace isobit::surface {

/// Reads `[[interaction]]` and `[[cluster]]` into the model's clusters and pair energies.
void read_energies(const Setting& root, const Surroundings& surroundings, PatternReader& patterns,
                   Model& model);

}  // namespace isobit::surface
