#pragma once

#include <string>

#include "isobit/io/setting.hpp"
#include "isobit/surface/model/model.hpp"

namespace isobit::surface {

/// Reads the lattice and the mechanism.
Model read_model(const Setting& root);

/// The top-level keys that read_model takes.
inline constexpr std::array kModelKeys{"lattice",  "species",     "gas",     "chemical_potential",
                                       "reaction", "interaction", "cluster", "conditions",
                                       "stiffness"};

/// The state of a species, which is added if it is new. `where` takes the blame for a bad name.
State add_species(Model& model, const std::string& name, const Setting& where);

/// The state of a species that the model has. The name may end in `*`.
State find_species(const Model& model, const std::string& name, const Setting& where);

}  // namespace isobit::surface
