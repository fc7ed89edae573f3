#pragma once

#include <memory>

#include "isobit/solver/solver.hpp"
#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {

/// The expected number of trials.
double trials_of(const SurfaceCase& surface);

/// The memory and the time that a run takes, without the description.
Plan plan_of(const SurfaceCase& surface, const Dynamics& dynamics);

/// The case outlives the solver.
std::unique_ptr<Solver> make_solver(const SurfaceCase& surface, const Device& device,
                                    const Schedule& schedule = {});

}  // namespace isobit::surface
