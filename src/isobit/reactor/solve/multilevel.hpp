#pragma once

#include <memory>
#include <vector>

#include "isobit/reactor/solve/iteration.hpp"
#include "isobit/reactor/solve/transfer.hpp"

namespace isobit::reactor {

/// Nonlinear multigrid. Each coarser level is a whole eigenvalue or source problem, weighted with the finer
/// level's flux, for the factors by which that flux is still wrong. The coarsest is solved directly, so the
/// dominance ratio does not matter.
class Multilevel : public Iteration {
 public:
  explicit Multilevel(Level& finest);

  /// For a start that is already near the solution: the first cycle is then like all later ones, and all are
  /// lighter.
  void trust_start();
  void improve(Goal& goal) override;
  /// Stiffens one more level, from the coarsest up.
  void hold_back() override;
  std::int64_t sweeps() const override { return sweeps_; }

 private:
  Level& level(std::size_t depth) { return depth == 0 ? finest_ : coarser_[depth - 1]; }
  void cycle(std::size_t depth, Goal& goal);
  void correct(std::size_t depth, Goal& goal);
  void smooth(std::size_t depth, double lambda);

  Level& finest_;
  std::vector<Level> coarser_;
  std::vector<Transfer> transfers_;
  /// A GPU leaves small levels to the host. This is its copy of the first of them.
  std::unique_ptr<Level> handed_over_;
  /// By depth: whether the next coarser level is visited twice.
  std::vector<bool> twice_;
  std::size_t stiffened_ = 0;
  /// A third saves a quarter of the cycles, unless only two or three are needed.
  int finest_sweeps_ = 3;
  bool knows_lambda_ = false;
  std::int64_t sweeps_ = 0;
};

}  // namespace isobit::reactor
