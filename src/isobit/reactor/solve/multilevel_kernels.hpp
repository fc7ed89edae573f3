#pragma once

#include "isobit/reactor/solve/level_view.hpp"

namespace isobit::reactor {

/// Gauss-Seidel: solves a cell's own balance in all groups at once, given its neighbours.
template <int N>
struct Smooth {
  LevelView level;
  Stage stage;
  double lambda;

  ISOBIT_INLINE void operator()(int i, int layer) const {
    const int cell = stage.cell(i, layer);
    if (cell < 0) return;
    const Row<N> row = level.rows.at<N>(cell, layer);
    double* home = level.at<N>(cell, layer);
    const double gain = lambda * row.gain();
    const double old_births = gain > kSafeGain ? lambda * row.births(home) : 0;
    row.sync();
    Work<N> flux(home);
    row.each(
        [&](auto g) { flux.set(g, level.inflow(row, cell, layer, g) + level.source(row, cell, layer, g)); });
    row.solve(flux);
    const double first =
        kLeastBirths + row.total([&](auto g) { return g.of(row.production()) * flux.get(g); });
    const double births =
        gain > kSafeGain ? held_births(lambda * first, gain, old_births) : lambda / (1 - gain) * first;
    row.sync();
    row.each(
        [&](auto g) { flux.set(g, larger(flux.get(g) + births * g.of(row.response()), g.all(kLeastFlux))); });
    flux.finish();
  }

  static constexpr double kSafeGain = 0.8;
  // An island within one cell gets no inflow, and would lose its spectrum to the flux's floor.
  static constexpr double kLeastBirths = 1e-60;

  // The generations within a cell that is nearly critical by itself would run away while lambda is still
  // wrong, so a part of its gain acts on the old births.
  ISOBIT_INLINE static double held_births(double first, double gain, double old_births) {
    // No cell is supercritical by itself at the true lambda.
    if (gain > 1) {
      first /= gain;
      old_births /= gain;
      gain = 1;
    }
    double margin = 0.5 * first / old_births;
    margin = margin < 1e-3 ? 1e-3 : margin;
    margin = margin < 1 - kSafeGain ? margin : 1 - kSafeGain;
    if (1 - gain >= margin) return first / (1 - gain);
    return (first + (gain - 1 + margin) * old_births) / margin;
  }
};

/// A finer cell's side that lies on a coarse cell's side or inside it.
struct FineLink {
  int cell;
  int other;
  std::uint8_t side;
  std::uint8_t back;
};

/// How a coarse grid is made of a finer one. Lists are ranges between neighbouring starts.
struct Family {
  const int* child_starts;
  const int* children;
  const int* layer_starts;
  /// For each coarse cell, a list for each side of its plane and then one of the links inside it.
  const int* link_starts;
  const FineLink* links;
  /// The distance between the finer cells' centres over that between the coarse ones, by side and by layer.
  const double* plane_ratios;
  const double* layer_ratios;
};

/// Sums the balances of a coarse cell's children, each weighted with its flux. A coarse flux of 1 then has
/// the fine flux's imbalance, so the two levels agree once they have converged.
template <int N>
struct Restrict {
  LevelView fine;
  LevelView coarse;
  Family family;
  /// Of the coarse layers that the rank holds, the first that it makes.
  int first_made;

  template <class Values>
  struct Flows {
    Values in{};
    Values out{};
  };

  ISOBIT_INLINE void operator()(int cell, int made) const {
    const int layer = first_made + made;
    const Row<N> row = coarse.rows.at<N>(cell, layer);
    sum_reactions(row, cell, layer);
    row.sync();
    row.each([&](auto g) {
      const auto inner = sum_flows(row, cell, layer, g);
      // The least flux keeps a group that holds no neutrons from underflowing as levels multiply it.
      row.set_losses(g, row.diagonal(g) - inner + g.all(kLeastFlux));
      g.set(coarse.at<N>(cell, layer), g.all(1));
    });
    row.factor_after_losses();
  }

  ISOBIT_INLINE void sum_reactions(const Row<N>& row, int cell, int layer) const {
    const int groups = row.groups();
    // The block, the production, the spectrum and the source, which follow each other in a row.
    Work<N, N + 3> sums(row.data, groups);
    row.for_groups([&](int from) { row.each_target(from, [&](auto g) { sums.set(g, g.all(0), from); }); });
    row.each([&](auto g) { unrolled<3>([&](int part) { sums.set(g, g.all(0), groups + part); }); });
    double births = 0;
    for (int k = family.layer_starts[layer]; k < family.layer_starts[layer + 1]; ++k) {
      for (int c = family.child_starts[cell]; c < family.child_starts[cell + 1]; ++c) {
        const Row<N> child = fine.rows.at<N>(family.children[c], k);
        const double* flux = fine.at<N>(family.children[c], k);
        const double born = child.births(flux);
        births += born;
        row.for_groups([&](int from) {
          const double weight = flux[from];
          row.each_target(from, [&](auto g) { sums.add(g, weight * g.of(child.block(from)), from); });
        });
        row.each([&](auto g) {
          sums.add(g, g.of(child.production()) * g.of(flux), groups);
          sums.add(g, born * g.of(child.spectrum()), groups + 1);
          sums.add(g, fine.source(child, family.children[c], k, g), groups + 2);
        });
      }
    }
    const double per_birth = births > 0 ? 1 / births : 0;
    row.each([&](auto g) { sums.set(g, per_birth * sums.get(g, groups + 1), groups + 1); });
    sums.finish();
  }

  template <class G>
  ISOBIT_INLINE auto flow_into(int cell, int layer, int side, int from_cell, int from_layer, G g) const {
    return g.of(fine.rows.at<N>(cell, layer).inflow(side)) * g.of(fine.at<N>(from_cell, from_layer));
  }

  // Sets the coarse inflows, and returns the flows that now stay within the cell.
  template <class G>
  ISOBIT_INLINE auto sum_flows(const Row<N>& row, int cell, int layer, G g) const {
    using P = typename G::Values;
    const int first = family.layer_starts[layer];
    const int last = family.layer_starts[layer + 1] - 1;
    const int sides = coarse.sides() - 2;
    const int* starts = family.link_starts + std::int64_t{cell} * (sides + 1);
    P inner{};
    Flows<P> below;
    Flows<P> above;
    for (int c = family.child_starts[cell]; c < family.child_starts[cell + 1] && fine.rise != 0; ++c) {
      const int child = family.children[c];
      below.in += flow_into(child, first, 0, child, first - 1, g);
      below.out += flow_into(child, first - 1, 1, child, first, g);
      above.in += flow_into(child, last, 1, child, last + 1, g);
      above.out += flow_into(child, last + 1, 0, child, last, g);
      if (last > first)
        inner += flow_into(child, first, 1, child, last, g) + flow_into(child, last, 0, child, first, g);
    }
    inner += settle(below, family.layer_ratios[layer], row.inflow(0), g);
    inner += settle(above, family.layer_ratios[layer + 1], row.inflow(1), g);
    for (int side = 0; side <= sides; ++side) {
      Flows<P> flows;
      for (int index = starts[side]; index < starts[side + 1]; ++index) {
        const FineLink link = family.links[index];
        const auto add = [&](int k) {
          flows.in += flow_into(link.cell, k, link.side, link.other, k, g);
          flows.out += flow_into(link.other, k, link.back, link.cell, k, g);
        };
        add(first);
        if (last > first) add(last);
      }
      inner += side == sides ? flows.in + flows.out
                             : settle(flows, family.plane_ratios[std::int64_t{cell} * sides + side],
                                      row.inflow(2 + side), g);
    }
    return inner;
  }

  // Summed flows couple coarse cells as if their centres were as near as the fine ones. Taking the same
  // amount off both ways mends that and keeps the net flow. A ratio of 0 marks a side that leads back to its
  // own cell.
  template <class P, class G>
  ISOBIT_INLINE static P settle(const Flows<P>& flows, double ratio, double* inflow, G g) {
    const P excess =
        smaller((0.5 - 0.5 * ratio) * (flows.in + flows.out), 0.9 * smaller(flows.in, flows.out));
    const P kept = ratio == 0 ? flows.in : excess;
    g.set(inflow, flows.in - kept);
    return kept;
  }
};

/// Multiplies the flux by that of the next coarser level.
template <int N>
struct Prolong {
  LevelView fine;
  LevelView coarse;
  const int* cell_parents;
  const int* layer_parents;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    double* flux = fine.at<N>(cell, layer);
    const double* factors = coarse.at<N>(cell_parents[cell], layer_parents[layer]);
    Team<N>{fine.groups<N>()}.each([&](auto g) { g.set(flux, g.of(flux) * g.of(factors)); });
  }
};

}  // namespace isobit::reactor
