#pragma once

#include <vector>

#include "isobit/solver/solver.hpp"
#include "isobit/surface/run.hpp"

namespace isobit::surface {

/// A solver of a surface.
class RunSolver : public Solver {
 public:
  /// The run of the case itself.
  virtual Run& own_run() = 0;
};

/// A case's own run, which comes first, and its twins. How they advance is left open.
class Family : public RunSolver {
 public:
  Family(const SurfaceCase& surface, const Device& host);

  int size() const { return 1 + static_cast<int>(twins_.size()); }
  const SurfaceCase& member(int index) const { return index == 0 ? surface_ : twins_[index - 1]; }
  /// Takes the trajectory of the next member.
  void add(Trajectory& trajectory, const Device& host);
  Run& run(int index) { return runs_[index]; }
  /// Only the first member's observations reach the recorder.
  void observe(int index, Recorder& recorder);

  Run& own_run() override { return runs_[0]; }
  bool finished() const override;
  double progress() const override;
  Value report(Recorder& recorder) override;
  Value schedule() const override { return runs_[0].trajectory().schedule(); }
  std::vector<std::string> warnings() const override { return warnings_; }
  void keep(Archive& archive) override;

 private:
  const SurfaceCase& surface_;
  std::vector<SurfaceCase> twins_;
  std::vector<Run> runs_;
  std::vector<std::string> warnings_;
};

}  // namespace isobit::surface
