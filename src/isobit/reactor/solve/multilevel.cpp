#include "isobit/reactor/solve/multilevel.hpp"

#include "isobit/reactor/solve/direct.hpp"
#include "isobit/reactor/solve/launch_cells.hpp"

namespace isobit::reactor {

Multilevel::Multilevel(Level& finest) : finest_(finest) {
  RowShape shape = finest.shape();
  while (!is_small(level(coarser_.size()).grid(), shape.groups)) {
    const Level& fine = level(coarser_.size());
    Coarsening coarsening = coarsen(fine.grid());
    const CoarseShare& share = transfers_.emplace_back(fine, coarsening).share();
    shape.sides = kAxialSides + coarsening.grid.plane.sides;
    const auto level_on = [&](const Device& device, Grid grid) {
      Rows rows(device, shape, grid, share.held());
      return Level(device, std::move(grid), std::move(rows));
    };
    // Up to this size, the host visits a level in less time than it takes to launch the kernels.
    constexpr std::int64_t kFewUnknowns = 2000;
    Device device = share.device();
    if (device.is_gpu() && coarsening.grid.cells() * shape.groups <= kFewUnknowns) {
      handed_over_ = std::make_unique<Level>(level_on(device, coarsening.grid));
      device = device.host();
    }
    coarser_.push_back(level_on(device, std::move(coarsening.grid)));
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

// Second visits would save under 1 % of the cycles, and most of a cycle's messages and launches are theirs.
void Multilevel::trust_start() {
  knows_lambda_ = true;
  finest_sweeps_ = 2;
  twice_.assign(twice_.size(), false);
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
  correct(depth, goal);
  smooth(depth, goal.lambda);
}

void Multilevel::correct(std::size_t depth, Goal& goal) {
  Level& fine = level(depth);
  Level& coarse = level(depth + 1);
  const bool hands_over = fine.device().is_gpu() && !coarse.device().is_gpu();
  Level& near = hands_over ? *handed_over_ : coarse;
  transfers_[depth].restrict_to(near, fine);
  if (hands_over) {
    Field<double>& rows = *coarse.rows().by_cell();
    near.rows().by_cell()->download({rows.data(), static_cast<std::size_t>(rows.size())});
    coarse.fill(coarse.flux(), 1);
  }
  cycle(depth + 1, goal);
  if (twice_[depth]) cycle(depth + 1, goal);
  if (hands_over) {
    near.flux().upload({coarse.flux().data(), static_cast<std::size_t>(coarse.flux().size())});
    near.exchange_halos(near.flux());
  }
  transfers_[depth].prolong_to(fine, near);
}

void Multilevel::smooth(std::size_t depth, double lambda) {
  constexpr int kCoarseSweeps = 2;
  const int sweeps = depth == 0 ? finest_sweeps_ : kCoarseSweeps;
  Level& current = level(depth);
  if (depth == 0) sweeps_ += sweeps;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const Stage& stage : current.stages()) {
      with_few_groups(current.shape().groups, [&](auto groups) {
        launch_cells(current.device(), {stage.widest(), current.slab().count}, current.shape().groups,
                     Smooth<groups>{current.view(), stage, lambda});
      });
      current.exchange_changed(current.flux(), stage);
    }
  }
}

}  // namespace isobit::reactor
