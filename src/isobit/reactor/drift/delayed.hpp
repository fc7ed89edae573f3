#pragma once

#include "isobit/reactor/drift/delayed_kernels.hpp"
#include "isobit/reactor/drift/drift.hpp"
#include "isobit/reactor/solve/flux.hpp"

namespace isobit::reactor {

/// The owner of a FissionView.
class FissionTable {
 public:
  FissionTable(const Device& device, const Mesh& mesh, const Slab& slab);

  const drift::FissionView& view() const { return view_; }

 private:
  Buffer<int> plane_kinds_;
  Buffer<std::int64_t> layer_kinds_;
  Buffer<drift::Kind> kinds_;
  Buffer<double> constants_;
  drift::FissionView view_;
};

/// The delayed neutrons of flowing fuel in a steady state, as the emission of a level whose rows have only
/// the prompt ones.
class DelayedSource {
 public:
  /// The mesh's model has a flow. Both must outlive this.
  DelayedSource(const Mesh& mesh, Level& level);

  /// Takes the delayed neutrons out of a level that has a row for each cell.
  void keep_prompt();
  /// Follows the level's flux, to a relative error of `tolerance`.
  void update(double lambda, double tolerance);
  Field<double>& precursors() { return precursors_; }
  FlowFigures figures() const { return drift_.figures(); }

 private:
  Level& level_;
  FissionTable table_;
  Drift drift_;
  Field<double> sources_;
  Field<double> precursors_;
  Field<double> emission_;
};

/// The share of a flowing solution's neutrons that are delayed, weighted with an adjoint on the same mesh.
double effective_delayed_fraction(const Flux& flux, const Flux& adjoint);

}  // namespace isobit::reactor
