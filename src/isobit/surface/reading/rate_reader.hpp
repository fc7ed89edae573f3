#pragma once

#include <string>
#include <vector>

#include "isobit/surface/model/energy.hpp"
#include "isobit/surface/reading/conditions_reader.hpp"
#include "isobit/surface/reading/equation.hpp"

namespace isobit::surface {

/// `keys`, and those that say how fast a reaction is.
std::vector<std::string> with_rate_keys(std::vector<std::string> keys);

/// What the rates of one `[[reaction]]` are read from.
struct RateSource {
  const Setting& table;
  const Equation& equation;
  const Surroundings& surroundings;
  const LoneEnergy& energy;
  const Model& model;
};

/// Sets the law, the rates and the barriers of a step, and of its reverse if the equation has one. Both have
/// their placements, in the same order.
void read_rates(const RateSource& source, Reaction& forward, Reaction& reverse);

}  // namespace isobit::surface
