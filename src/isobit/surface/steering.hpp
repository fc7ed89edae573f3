#pragma once

#include <memory>

#include "isobit/solver/solver.hpp"
#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {

/// A solver that is also a Steering. `surface` was read from `root`, and both outlive it.
std::unique_ptr<Solver> make_steered_solver(const Setting& root, const SurfaceCase& surface,
                                            const Device& device);

}  // namespace isobit::surface
