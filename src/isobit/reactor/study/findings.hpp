#pragma once

#include <optional>
#include <vector>

#include "isobit/reactor/study/error_estimate.hpp"
#include "isobit/reactor/study/root_finder.hpp"
#include "isobit/reactor/study/tally.hpp"

namespace isobit::reactor {

struct WorthPoint {
  int bank;  ///< or kNone for all of them together
  /// Of the bank's travel: 0 is withdrawn.
  double insertion;
  double k_eff = 0;
};

/// All that a task has found.
struct Findings {
  /// The fundamental mode; empty if nothing fissions.
  Flux mode;
  /// The flux of the source, if there is one.
  Flux driven;
  /// With flowing fuel: the fundamental mode if that stood still.
  Flux rest;
  /// Always of fuel at rest.
  Flux adjoint;
  /// Of `shown()`.
  Tally tally;
  std::optional<ErrorEstimate> error;
  /// The parameter and k_eff less its target, for each solve of the last search.
  std::vector<RootFinder::Point> search;
  std::vector<WorthPoint> worths;
  int solves = 0;
  int iterations = 0;

  const Flux& at_rest() const { return rest.mesh ? rest : mode; }
  const Flux& shown() const { return driven.mesh ? driven : mode; }
};

}  // namespace isobit::reactor
