#pragma once

#include "isobit/reactor/study/findings.hpp"

namespace isobit::reactor {

/// The mesh that a task asks for, or where it leaves that open, ever finer ones until the error is small.
class MeshChoice {
 public:
  explicit MeshChoice(const Task& task) : task_(task), request_(task.mesh) {}

  Division division_of(const Model& model) const;

  /// Nodes that are too wide can keep the nodal method from converging. A retry halves them.
  bool may_retry() const;
  void retry();
  std::vector<std::string> warnings() const;

  /// Corrects the error of the latest mesh by the order that the refinements have shown. Returns whether it
  /// has chosen a finer mesh, and throws RunError if one is needed but too large.
  bool refine_for(Findings& findings);
  /// The same where the error could not be estimated.
  bool refine_blindly(const Findings& findings) { return refine(0.5, findings); }

 private:
  bool refine(double factor, const Findings& findings);

  const Task& task_;
  MeshRequest request_;
  int refinements_ = 0;
  int halvings_ = 0;
  /// Of the mesh that was last refined.
  double coarser_cells_ = 0;
  ErrorEstimate coarser_error_;
};

}  // namespace isobit::reactor
