#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "isobit/reactor/study/findings.hpp"
#include "isobit/reactor/study/flux_job.hpp"
#include "isobit/reactor/study/mesh_choice.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit::reactor {

/// Works through a task's solves: the state or its search, the meshes that measure the error, finer meshes if
/// need be, and then the adjoint and the rod worths. Each step says what follows when its solve has
/// converged.
class Study : public Solver {
 public:
  Study(const Task& task, const Device& device);

  bool finished() const override { return !job_; }
  void advance(Recorder& recorder) override;
  double progress() const override;
  Value report(Recorder& recorder) override;
  Value schedule() const override;
  std::vector<std::string> warnings() const override;
  const Findings& findings() const { return findings_; }

 private:
  using Then = std::function<void(Flux)>;

  /// Starts a solve from `start`, if that holds a solution.
  void solve(Model model, Division division, const Method& method, bool has_source, const Flux& start,
             Then then);

  void solve_state(double parameter);
  void try_parameter(double parameter, const std::shared_ptr<RootFinder>& finder);
  /// Solves for the same state with its fuel at rest. It hands on no solution if the fuel is.
  void solve_at_rest(const Flux& flowing, const Method& method, Then then);
  void solve_source(const Model& model);
  void estimate_error();
  void compare(std::deque<Comparison> rest, const Figures& before);
  void go_without_estimate();
  void conclude_mesh(bool is_refined);
  void solve_adjoint();
  void solve_worth(std::size_t index, const Flux& start);
  Figures figures_of(const Flux& flux, const Tally& sums) const;

  const Task& task_;
  Device device_;
  MeshChoice meshes_;
  Findings findings_;
  std::unique_ptr<FluxJob> job_;
  Then then_;
  /// What follows if the solve does not converge. Without it, all starts again with narrower nodes, or fails.
  std::function<void()> otherwise_;
  std::int64_t sweeps_ = 0;
};

}  // namespace isobit::reactor
