#pragma once

#include <array>

#include "isobit/solver/solver.hpp"
#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {

/// The settings that only say where a run ends.
inline constexpr std::array kEndKeys{"run.time", "run.events", "run.until.error"};

/// The expected number of trials.
double trials_of(const SurfaceCase& surface);

/// The memory and the time that one run with trials takes.
Plan plan_of_trials(const SurfaceCase& surface, const Dynamics& dynamics);

/// The same for a case with all its twins, and how it can be split, batched and resumed.
Plan plan_of(const SurfaceCase& surface);

}  // namespace isobit::surface
