#pragma once

#include <vector>

#include "isobit/reactor/study/task.hpp"

namespace isobit::reactor {

/// Another mesh to solve on, and what its difference from the one before says of the first mesh's error.
struct Comparison {
  Division division;
  bool nodal;
  double weight;
};

/// A mesh that is coarser along each axis that allows it, and then one that is finer than that along the
/// other axes; or, for coarse finite differences, the nodal method. It is empty if that would be too large to
/// be worth it.
std::vector<Comparison> comparisons(const Model& model, const Division& division, bool nodal);

/// The results that are compared.
struct Figures {
  double k_eff = 0;
  /// By region of the map: the relative power, or for a source the mean flux.
  std::vector<double> map;
  /// The reactivity that the flow of the fuel adds.
  double drift = 0;
};

struct ErrorEstimate {
  double k_eff = 0;
  /// Relative, in the worst region.
  double map = 0;
  /// Of the reactivity of drift, and what is allowed.
  double drift = 0;
  double allowed_drift = 1;
  /// The power of the cell width that the error of k_eff is taken to follow.
  double order = 2;

  void add(const Figures& a, const Figures& b, const Comparison& comparison);
  /// Replaces the order by that seen since a mesh whose cells were `narrowing` times as wide.
  void observe_order(const ErrorEstimate& before, double narrowing, bool nodal);
  /// The error of k_eff if its order were 2.
  double assumed_k_eff() const;
  /// By how much cells must shrink to meet the default accuracy; 1 if they need not.
  double refinement(bool nodal, bool for_transient) const;
};

}  // namespace isobit::reactor
