#pragma once

#include <array>

#include "isobit/io/setting.hpp"
#include "isobit/surface/model/model.hpp"
#include "isobit/surface/reading/species_reader.hpp"

namespace isobit::surface {

/// Reads the lattice and the mechanism.
Model read_model(const Setting& root);

/// The top-level keys that read_model takes.
inline constexpr std::array kModelKeys{"lattice",   "species",     "gas",     "chemical_potential",
                                       "reaction",  "interaction", "cluster", "conditions",
                                       "stiffness", "patterns",    "cautions"};

}  // namespace isobit::surface
