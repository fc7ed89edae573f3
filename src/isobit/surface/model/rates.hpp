#pragma once

#include <string>

#include "isobit/surface/model/model.hpp"

namespace isobit::surface {

/// The rate of a placement at time 0 with no other molecule near, before any rate_factor().
double lone_rate(const Model& model, const Reaction& reaction, const Placement& placement);

/// Why the asynchronous engine cannot run a model, such as "it has a temperature ramp"; or nothing. If it
/// can, a placement's rate is lone_rate() times the rate_factor() of Model::pair_energies.
std::string asynchronous_obstacle(const Model& model);

}  // namespace isobit::surface
