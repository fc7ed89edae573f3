#include "isobit/reactor/study/error_estimate.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::reactor {
namespace {

// `growth` is the other mesh's mean square width over the first's.
Comparison compared_with(const Division& division, double growth, bool nodal) {
  return {division, nodal, 1 / std::fabs(growth - 1)};
}

constexpr double kAffordableUnknowns = 2e6;

// The error of finite differences follows the square of the width only in cells well below a migration
// length.
std::optional<Comparison> nodal_comparison(const Model& model, const Division& division) {
  if (model.geometry.radial() || model.flow) return std::nullopt;
  const MeshRequest request{.migration = shortest_migration_length(model)};
  bool coarse = false;
  for (int axis = 0; axis < 3; ++axis) {
    const double width = division.widest(axis) / (axis == 2 ? 3 : std::max(1.0, 2 * division.cuts));
    coarse = coarse || (!is_uniform(model, axis) && width > request.migration / 4);
  }
  const Division nodes = divide(model, request, true);
  if (!coarse || count_cells(model, nodes) * model.groups > kAffordableUnknowns / 10) return std::nullopt;
  return Comparison{nodes, true, 1};
}

}  // namespace

std::vector<Comparison> comparisons(const Model& model, const Division& division, bool nodal) {
  if (const auto other = nodal ? std::nullopt : nodal_comparison(model, division)) return {*other};
  Division coarser = division;
  std::vector<int> to_refine;
  double least_growth = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (is_uniform(model, axis) || (model.geometry.hexagonal() && axis == 1)) continue;
    const double growth = mean_square_width(halved(division, axis), axis) / mean_square_width(division, axis);
    if (growth < 2) {
      to_refine.push_back(axis);
      continue;
    }
    coarser = halved(coarser, axis);
    least_growth = least_growth == 0 ? growth : std::min(least_growth, growth);
  }
  std::vector<Comparison> list;
  if (least_growth > 0) list.push_back(compared_with(coarser, least_growth, nodal));
  if (to_refine.empty()) return list;
  for (const int axis : to_refine) coarser = doubled(coarser, axis);
  const double cells = count_cells(model, coarser);
  if (cells > count_cells(model, division) && cells * model.groups > kAffordableUnknowns) return {};
  list.push_back(compared_with(coarser, 0.25, nodal));
  return list;
}

void ErrorEstimate::add(const Figures& a, const Figures& b, const Comparison& comparison) {
  k_eff += comparison.weight * std::fabs(a.k_eff - b.k_eff);
  if (drift == 0) allowed_drift = std::max(2e-6, 0.003 * std::fabs(a.drift));
  drift += comparison.weight * std::fabs(a.drift - b.drift);
  // Regions below this share of the largest are judged against that share.
  const double least = 0.003 * std::ranges::max(a.map);
  double worst = 0;
  for (std::size_t region = 0; region < a.map.size() && least > 0; ++region) {
    worst = std::max(worst, std::fabs(a.map[region] - b.map[region]) / std::max(a.map[region], least));
  }
  map += comparison.weight * worst;
}

void ErrorEstimate::observe_order(const ErrorEstimate& before, double narrowing, bool nodal) {
  if (before.assumed_k_eff() == 0 || k_eff == 0) return;
  // Corners that point into the core make the flux singular, and its error then falls as the power 4 / 3.
  order = std::clamp(isobit::log(before.assumed_k_eff() / k_eff) / isobit::log(narrowing), 4.0 / 3,
                     nodal ? 2.5 : 2.0);
  k_eff *= 3 / (isobit::exp2(order) - 1);
}

double ErrorEstimate::assumed_k_eff() const { return k_eff * (isobit::exp2(order) - 1) / 3; }

double ErrorEstimate::refinement(bool nodal, bool for_transient) const {
  // A transient magnifies an error in the power of the region that changes, through the worth of that change.
  const double strictness = for_transient ? 5 : 1;
  // The promise is 10 pcm and 0.5 %; the margin covers the estimate's own error.
  const double needed = std::min({isobit::pow(6.5e-5 / k_eff, 1 / order),
                                  std::sqrt(0.003 / (strictness * map)), std::sqrt(allowed_drift / drift)});
  return needed >= 1 ? 1 : std::clamp(0.93 * needed, nodal ? 0.5 : 0.25, 0.8);
}

}  // namespace isobit::reactor
