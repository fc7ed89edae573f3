#pragma once

#include <memory>

#include "isobit/reactor/drift/delayed.hpp"
#include "isobit/reactor/nodal/nodal.hpp"
#include "isobit/reactor/solve/anderson.hpp"
#include "isobit/reactor/solve/flux.hpp"
#include "isobit/reactor/solve/iteration.hpp"
#include "isobit/reactor/study/task.hpp"

namespace isobit::reactor {

/// Another way of solving may still succeed.
class NotConverged : public RunError {
 public:
  using RunError::RunError;
};

/// One eigenvalue or source problem on one mesh, an outer iteration at a time.
class FluxSolver {
 public:
  /// `start`, if there is one, is a solution of a like problem.
  FluxSolver(const Device& device, std::shared_ptr<const Mesh> mesh, const Method& method, bool has_source,
             const Flux* start);

  bool converged() const { return converged_; }
  /// Throws NotConverged if the flux is not finite or the iterations are used up.
  void step();
  /// How far the error has fallen towards the tolerance, from 0 to 1.
  double progress() const;
  std::int64_t sweeps() const { return iteration_->sweeps(); }
  Flux take_result();

 private:
  void start_from(const Flux* start);
  /// Returns whether the precursors are as accurate as they need to be in the end.
  bool update_precursors();
  void watch_for_swings();
  void watch_for_overshoots(double step);
  void watch_for_stalls();
  void give_up_faint_flux();

  std::shared_ptr<const Mesh> mesh_;
  Method method_;
  double source_scale_;
  Goal goal_;
  Level level_;
  std::unique_ptr<Nodal> nodal_;
  std::unique_ptr<DelayedSource> delayed_;
  std::unique_ptr<Iteration> iteration_;
  std::unique_ptr<Anderson> anderson_;
  int iterations_ = 0;
  double error_ = 1;
  double precursor_tolerance_ = 1;
  double last_change_ = 2;
  int swings_ = 0;
  double last_step_ = 0;
  int overshoots_ = 0;
  /// The smallest changes in the iterations that are being watched, and in those before.
  double least_change_ = 2;
  double earlier_change_ = 0.02;
  double unsettled_below_ = 0;
  bool converged_ = false;
};

}  // namespace isobit::reactor
