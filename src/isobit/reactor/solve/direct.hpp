#pragma once

#include "isobit/reactor/solve/iteration.hpp"
#include "isobit/reactor/solve/level.hpp"

namespace isobit::reactor {

/// Whether `solve_directly` is cheap on this grid.
bool is_small(const Grid& grid, int groups);

/// Solves a small level on the host with dense matrices, for its fundamental mode or for its source.
void solve_directly(Level& level, Goal& goal);

}  // namespace isobit::reactor
