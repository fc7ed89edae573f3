#pragma once

#include <functional>

#include "isobit/solver/solver.hpp"
#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {

struct ModeStudy {
  /// Runs are added until each final coverage and pair statistic is known to within `tolerance` at
  /// `confidence`.
  double tolerance = 0.001;
  double confidence = 0.99;
  int most_runs = 4096;
  /// Called with the share of the modes that is done.
  std::function<void(double)> on_progress = [](double) {};
};

/// What a study will take, roughly.
Plan plan_of_study(const SurfaceCase& surface, int threads);

/// Runs every mode that applies to a case, and says how far each is from the exact one. All but the speeds is
/// the same on every device.
Value compare_modes(const SurfaceCase& surface, const Device& device, const ModeStudy& study);

}  // namespace isobit::surface
