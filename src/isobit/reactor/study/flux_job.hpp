#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "isobit/reactor/study/flux_solver.hpp"

namespace isobit::reactor {

/// One eigenvalue or source problem, with all the runs of a FluxSolver that it takes: one for each island of
/// the core, and another way where one fails.
class FluxJob {
 public:
  /// It starts from `start`, if that holds a solution that is a guide.
  FluxJob(const Device& device, std::shared_ptr<const Mesh> mesh, const Method& method, bool has_source,
          const Flux& start);

  /// One outer iteration. Returns whether the result is ready, or throws NotConverged.
  bool step();
  /// From 0 to 1.
  double progress() const;
  std::int64_t sweeps() const { return sweeps_; }
  Flux take_result();

 private:
  void begin(const Flux* start, bool sor);

  Device device_;
  std::shared_ptr<const Mesh> mesh_;
  Method method_;
  bool has_source_;
  /// The regions of each problem to solve in turn; none if the mesh is solved whole.
  std::vector<std::vector<int>> parts_;
  std::size_t done_ = 0;
  bool may_start_afresh_ = false;
  /// Why multigrid gave up, while SOR tries in its place.
  std::exception_ptr failure_;
  std::unique_ptr<FluxSolver> solver_;
  Flux best_;
  int iterations_ = 0;
  std::int64_t sweeps_ = 0;
};

}  // namespace isobit::reactor
