#pragma once

#include <cstdint>

#include "isobit/advection/terrain.hpp"

namespace isobit::advection {

inline constexpr std::int64_t kMostSteps = 1'000'000'000'000;

/// The steps of a run. They are equal between two stops, which are the snapshots and the end.
struct StepChoice {
  double step = 0;               ///< the longest, before it is subdivided
  std::int64_t subdivision = 1;  ///< more than 1 if the case's step would fold cells
  double courant = 0;            ///< the most cells that anything crosses in a step

  std::int64_t steps_in(double span) const;
  std::int64_t total(const Model& model) const;
};

/// Surveys the flow, the sources and the inflows over the whole run.
StepChoice choose_steps(const Terrain& terrain);

}  // namespace isobit::advection
