#pragma once

#include <cstdint>

#include "isobit/advection/terrain.hpp"

namespace isobit::advection {

inline constexpr std::int64_t kMostSteps = 1'000'000'000'000;

/// A number of steps rounded up, to one at least. One that is whole but for rounding is not raised.
double whole_count(double count);

struct StepChoice {
  double step = 0;               ///< before it is subdivided
  std::int64_t subdivision = 1;  ///< more than 1 if the case's step would fold cells
  double courant = 0;            ///< the most cells that anything crosses in a step

  double part() const { return step / static_cast<double>(subdivision); }
};

/// Surveys the flow, the sources and the inflows over the whole run.
StepChoice choose_steps(const Terrain& terrain);

}  // namespace isobit::advection
