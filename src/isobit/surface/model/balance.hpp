#pragma once

#include <string>
#include <vector>

#include "isobit/surface/model/model.hpp"

namespace isobit::surface {

/// Where steps that have a reverse break detailed balance: pairs that take interactions differently, and
/// cycles that change nothing and still run faster one way round.
std::vector<std::string> balance_faults(const Model& model);

}  // namespace isobit::surface
