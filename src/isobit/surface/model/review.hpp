#pragma once

#include <span>
#include <string>
#include <vector>

#include "isobit/io/value.hpp"
#include "isobit/surface/model/sites.hpp"

// What `check` says about a mechanism.
namespace isobit::surface {

/// Broken detailed balance, double counting and steps that can never happen. `at_start` says by
/// Model::census_index what the start may hold, apart from empty sites and the model's own seeds.
std::vector<std::string> review(const Model& model, const std::vector<bool>& at_start);

/// Adds the species, the placements and the rate constants to a plan's description.
void describe(const Model& model, Value& description);

/// The placements that fit a lattice, by their weights and whatever their rates. `poses` is as for sow().
std::int64_t count_instances(const Model& model, const Sites& sites, std::span<const Pose> poses);

}  // namespace isobit::surface
