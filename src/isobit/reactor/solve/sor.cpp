#include "isobit/reactor/solve/sor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "isobit/reactor/solve/field_kernels.hpp"
#include "isobit/reactor/solve/launch_cells.hpp"
#include "isobit/reactor/solve/sor_kernels.hpp"

namespace isobit::reactor {
namespace {

// About the sweeps in which the error falls by a factor of e.
double decay_sweeps(double factor) { return 1 / (2 - factor); }

}  // namespace

double total_production(Level& level) {
  return sum_layers(level.device(), level.extent(), Production{level.view()});
}

void rescale(Level& level, double factor) {
  Field<double>& flux = level.flux();
  launch(level.device(), extent_of(flux), Rescale{flux.data(), flux.layer_size(), factor});
  level.exchange_halos(flux);
}

Sor::Sor(Level& level)
    : level_(level),
      sources_(level.make_field(level.shape().groups)),
      factors_(level.device(), level.shape().groups) {
  find_factors();
}

// Sweeps below the best factor leave the slowest mode of the homogeneous equation, whose Rayleigh quotient
// gives a better factor that is still not above the best. The sources' memory serves for that mode.
void Sor::find_factors() {
  std::vector<double> factors(factors_.size(), 1);
  factors_.upload(factors);
  level_.fill(sources_, 1);
  LevelView mode = level_.view();
  mode.flux = sources_.data();
  double slowest = 1;
  for (int round = 0; round < 30; ++round) {
    for (int sweep = 0; sweep < slowest; ++sweep) relax(sources_, nullptr);
    // A sweep at factor 1 brings the two colours into step.
    factors_.upload(std::vector<double>(factors.size(), 1));
    relax(sources_, nullptr);
    for (std::size_t g = 0; g < factors.size(); ++g) {
      const auto [above, below] =
          sum_layers(level_.device(), level_.extent(), JacobiQuotient{mode, static_cast<int>(g)});
      const double radius = below > 1e-200 ? std::clamp(above / below, 0.0, 1 - 1e-12) : 0;
      factors[g] = std::max(factors[g], 2 / (1 + std::sqrt(1 - radius * radius)));
    }
    factors_.upload(factors);
    const double before = std::exchange(slowest, decay_sweeps(std::ranges::max(factors)));
    if (round > 1 && slowest < 1.02 * before) break;
  }
  sweeps_per_outer_ = static_cast<int>(std::ceil(3 * slowest));
}

void Sor::relax(Field<double>& flux, const double* sources) {
  LevelView view = level_.view();
  view.flux = flux.data();
  for (const Stage& stage : level_.stages()) {
    with_groups(level_.shape().groups, [&](auto groups) {
      launch_cells(level_.device(), {stage.widest(), level_.slab().count}, level_.shape().groups,
                   OverRelax<groups>{view, stage, sources, factors_.data()});
    });
    level_.exchange_changed(flux, stage);
  }
  ++sweeps_;
}

void Sor::improve(Goal& goal) {
  launch(level_.device(), level_.extent(), OuterSource{level_.view(), sources_.data(), goal.lambda});
  const double before = goal.has_source ? 0 : total_production(level_);
  for (int count = 0; count < sweeps_per_outer_; ++count) sweep();
  if (goal.has_source) return rescale(level_, 1);
  const double after = total_production(level_);
  goal.lambda *= before / after;
  rescale(level_, goal.production / after);
}

}  // namespace isobit::reactor
