#pragma once

#include "isobit/surface/reading/conditions_reader.hpp"

namespace isobit::surface {

/// Reads a reaction's `count` into its placements' bystanders, and tabulates `rate` for all counts.
void read_bystanders(const Setting& table, const Setting& rate, const Surroundings& surroundings,
                     const Model& model, Reaction& reaction);

}  // namespace isobit::surface
