#pragma once

#include "isobit/reactor/solve/level_view.hpp"

namespace isobit::reactor {

/// Gauss-Seidel: solves a cell's own balance in all groups at once, given its neighbours.
template <int N>
struct Smooth {
  LevelView level;
  Stage stage;
  double lambda;

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    using P = Pack<N>;
    const int cell = stage.cell(i, layer);
    if (cell < 0) return;
    const Row<N> row = level.rows.at<N>(cell, layer);
    const int groups = row.groups();
    double* home = level.at<N>(cell, layer);
    const double gain = lambda * row.gain();
    const double old_births = gain > kSafeGain ? lambda * dot(row.production(), home, groups) : 0;
    Work<N> flux(home);
    for (int g = 0; g < groups; g += P::kSize)
      flux.set(g, level.inflow(row, cell, layer, g) + level.source(row, cell, layer, g));
    row.solve(flux);
    const double births = all_births(lambda * dot(row.production(), flux, groups), gain, old_births);
    for (int g = 0; g < groups; g += P::kSize) {
      flux.set(g, larger(flux.get(g) + births * P::load(row.response() + g), P::all(kLeastFlux)));
    }
    flux.finish();
  }

  static constexpr double kSafeGain = 0.8;

  // Sums the generations within the cell. One that is nearly critical by itself would run away while lambda
  // is still wrong, so a part of its gain acts on the old births.
  ISOBIT_INLINE static double all_births(double first, double gain, double old_births) {
    if (!(gain > kSafeGain)) return first / (1 - gain);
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
  using P = Pack<N>;
  LevelView fine;
  LevelView coarse;
  Family family;
  /// Of the coarse layers that the rank holds, the first that it makes.
  int first_made;

  struct Flows {
    P in{};
    P out{};
  };

  ISOBIT_INLINE void operator()(int cell, int made, int) const {
    const int layer = first_made + made;
    const Row<N> row = coarse.rows.at<N>(cell, layer);
    sum_reactions(row, cell, layer);
    for (int g = 0; g < row.groups(); g += P::kSize) {
      const P inner = sum_flows(row, cell, layer, g);
      // The least flux keeps a group that holds no neutrons from underflowing as levels multiply it.
      row.set_diagonal(g, row.diagonal(g) - inner + P::all(kLeastFlux));
      P::all(1).store(coarse.at<N>(cell, layer) + g);
    }
    row.factor();
  }

  ISOBIT_INLINE void sum_reactions(const Row<N>& row, int cell, int layer) const {
    const int groups = row.groups();
    // The block, the production, the spectrum and the source, which follow each other in a row.
    P local[N + 3]{};
    P* sums = N == 0 ? reinterpret_cast<P*>(row.data) : local;
    const int packs = groups / P::kSize;
    for (int i = 0; N == 0 && i < (groups + 3) * packs; ++i) sums[i] = P{};
    double births = 0;
    for (int k = family.layer_starts[layer]; k < family.layer_starts[layer + 1]; ++k) {
      for (int c = family.child_starts[cell]; c < family.child_starts[cell + 1]; ++c) {
        const Row<N> child = fine.rows.at<N>(family.children[c], k);
        const double* flux = fine.at<N>(family.children[c], k);
        const double born = dot(child.production(), flux, groups);
        births += born;
        for (int from = 0; from < groups; ++from) {
          const double weight = flux[from];
          for (int i = 0; i < packs; ++i) sums[from * packs + i] += weight * P::load(child.block(from) + i);
        }
        for (int i = 0; i < packs; ++i) {
          sums[groups * packs + i] += P::load(child.production() + i) * P::load(flux + i);
          sums[(groups + 1) * packs + i] += born * P::load(child.spectrum() + i);
          sums[(groups + 2) * packs + i] += fine.source(child, family.children[c], k, i);
        }
      }
    }
    const double per_birth = births > 0 ? 1 / births : 0;
    for (int i = 0; i < packs; ++i)
      sums[(groups + 1) * packs + i] = per_birth * sums[(groups + 1) * packs + i];
    for (int i = 0; N != 0 && i < N + 3; ++i) sums[i].store(row.block(i));
  }

  ISOBIT_INLINE P flow_into(int cell, int layer, int side, int from_cell, int from_layer, int g) const {
    return P::load(fine.rows.at<N>(cell, layer).inflow(side) + g) *
           P::load(fine.at<N>(from_cell, from_layer) + g);
  }

  // Sets the coarse inflows, and returns the flows that now stay within the cell.
  ISOBIT_INLINE P sum_flows(const Row<N>& row, int cell, int layer, int g) const {
    const int first = family.layer_starts[layer];
    const int last = family.layer_starts[layer + 1] - 1;
    const int sides = coarse.sides() - 2;
    const int* starts = family.link_starts + std::int64_t{cell} * (sides + 1);
    P inner{};
    Flows below;
    Flows above;
    for (int c = family.child_starts[cell]; c < family.child_starts[cell + 1] && fine.rise != 0; ++c) {
      const int child = family.children[c];
      below.in += flow_into(child, first, 0, child, first - 1, g);
      below.out += flow_into(child, first - 1, 1, child, first, g);
      above.in += flow_into(child, last, 1, child, last + 1, g);
      above.out += flow_into(child, last + 1, 0, child, last, g);
      if (last > first)
        inner += flow_into(child, first, 1, child, last, g) + flow_into(child, last, 0, child, first, g);
    }
    inner += settle(below, family.layer_ratios[layer], row.inflow(0) + g);
    inner += settle(above, family.layer_ratios[layer + 1], row.inflow(1) + g);
    for (int side = 0; side <= sides; ++side) {
      Flows flows;
      for (int index = starts[side]; index < starts[side + 1]; ++index) {
        const FineLink link = family.links[index];
        for (int k = first; k <= last; ++k) {
          flows.in += flow_into(link.cell, k, link.side, link.other, k, g);
          flows.out += flow_into(link.other, k, link.back, link.cell, k, g);
        }
      }
      inner += side == sides ? flows.in + flows.out
                             : settle(flows, family.plane_ratios[std::int64_t{cell} * sides + side],
                                      row.inflow(2 + side) + g);
    }
    return inner;
  }

  // Summed flows couple coarse cells as if their centres were as near as the fine ones. Taking the same
  // amount off both ways mends that and keeps the net flow. A ratio of 0 marks a side that leads back to its
  // own cell.
  ISOBIT_INLINE static P settle(const Flows& flows, double ratio, double* inflow) {
    const P excess =
        smaller((0.5 - 0.5 * ratio) * (flows.in + flows.out), 0.9 * smaller(flows.in, flows.out));
    const P kept = ratio == 0 ? flows.in : excess;
    (flows.in - kept).store(inflow);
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

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    using P = Pack<N>;
    double* flux = fine.at<N>(cell, layer);
    const double* factors = coarse.at<N>(cell_parents[cell], layer_parents[layer]);
    for (int g = 0; g < fine.groups<N>(); g += P::kSize)
      (P::load(flux + g) * P::load(factors + g)).store(flux + g);
  }
};

}  // namespace isobit::reactor
