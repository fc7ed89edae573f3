#pragma once

#include <string>

#include "isobit/io/setting.hpp"
#include "isobit/surface/model/model.hpp"

namespace isobit::surface {

/// Reads the top-level `species`.
void read_species(const Setting& list, Model& model);

/// The state of a species, which is added if it is new. `where` takes the blame for a bad name.
State add_species(Model& model, const std::string& name, const Setting& where, int feet = 1);

/// The state of a species that the model has. The name may end in its stars.
State find_species(const Model& model, const std::string& name, const Setting& where);

/// The index of a gas or a counter, which is added if it is new.
int add_gas(Model& model, const std::string& name, const Setting& where);

}  // namespace isobit::surface
