#include "isobit/reactor/solve/multilevel.hpp"

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/solve/direct.hpp"

namespace isobit::reactor {

Multilevel::Multilevel(Level& finest) : finest_(finest) {
  RowShape shape = finest.shape();
  while (!is_small(level(coarser_.size()).grid(), shape.groups)) {
    const Level& fine = level(coarser_.size());
    Coarsening coarsening = coarsen(fine.grid());
    const CoarseShare& share = transfers_.emplace_back(fine, coarsening).share();
    shape.sides = kAxialSides + coarsening.grid.plane.sides;
    Rows rows(share.device(), shape, coarsening.grid, share.held());
    coarser_.emplace_back(share.device(), std::move(coarsening.grid), std::move(rows));
  }
  // A second visit makes up for interpolating by constants. It is paid where it is cheap and the level is not
  // tiny.
  std::int64_t visits = 1;
  for (const Level& coarse : coarser_) {
    const std::int64_t cells = coarse.grid().cells();
    twice_.push_back(visits < 4 && cells >= 200 && 14 * visits * cells <= finest.grid().cells());
    if (twice_.back()) visits *= 2;
  }
}

void Multilevel::improve(Goal& goal) {
  goal.swing = 0;
  cycle(0, goal);
}

void Multilevel::hold_back() {
  if (stiffened_ < transfers_.size()) transfers_[transfers_.size() - ++stiffened_].stiffen();
}

void Multilevel::cycle(std::size_t depth, Goal& goal) {
  if (depth == coarser_.size()) {
    solve_directly(level(depth), goal);
    knows_lambda_ = true;
    return;
  }
  // The finest level was smoothed as the last cycle ended. Coarser ones need an eigenvalue to be smoothed.
  if (knows_lambda_ == (depth > 0)) smooth(depth, goal.lambda);
  transfers_[depth].restrict_to(level(depth + 1), level(depth));
  cycle(depth + 1, goal);
  if (twice_[depth]) cycle(depth + 1, goal);
  transfers_[depth].prolong_to(level(depth), level(depth + 1));
  smooth(depth, goal.lambda);
}

void Multilevel::smooth(std::size_t depth, double lambda) {
  constexpr int kSweeps = 2;
  Level& current = level(depth);
  if (depth == 0) sweeps_ += kSweeps;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (const Stage& stage : current.stages()) {
      with_few_groups(current.shape().groups, [&](auto groups) {
        launch(current.device(), {stage.widest(), current.slab().count},
               Smooth<groups>{current.view(), stage, lambda});
      });
      current.exchange_halos(current.flux());
    }
  }
}

}  // namespace isobit::reactor
