#pragma once

#include <span>

#include "isobit/surface/model/sites.hpp"
#include "isobit/surface/trials/random.hpp"

namespace isobit::surface {

/// Puts Model::placed and then Model::seedings on an empty lattice. `poses` is laid out like `sites` and
/// starts as kWhole; it may be empty if the model has no poses. Throws InputError if there is no room.
void sow(const Model& model, const Random& random, const Sites& sites, std::span<Pose> poses);

}  // namespace isobit::surface
