#pragma once

#include <span>

#include "isobit/surface/engines/engine.hpp"

namespace isobit::surface {

/// About how much memory `settle` takes at given coverages, by Model::census_index.
double settling_bytes(const System& system, std::span<const double> coverages);

/// Lets instant reactions happen in a random order until none matches. It takes every rank.
void settle(const System& system, const Portion& portion, const Device& host);

}  // namespace isobit::surface
