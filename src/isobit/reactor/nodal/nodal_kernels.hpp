#pragma once

#include "isobit/reactor/solve/level_view.hpp"

// A node's axes are those of its pairs of sides: the stack's first, then the plane's.
namespace isobit::reactor {

struct NodeAxis {
  int response;
  /// The Legendre moments of a quadratic with the mean values of three nodes in a row: the weights of each
  /// neighbour's value less the node's own.
  double slope[2];
  double curvature[2];
};

struct NodeSide {
  enum class Kind : int { kInner, kBoundary, kJoinsItself };

  int face;
  Kind kind;
  double area;
};

/// What the nodal method needs to know of a kind of cell. The volume is 0 outside the problem.
struct Node {
  double volume;
  NodeAxis axes[3];
  NodeSide sides[6];
};

struct NodalView {
  LevelView level;
  /// By kind of cell, like `nodes`.
  RowTable uncoupled;
  const Node* nodes;
  /// Matrices [from][to]. Three for each response: the flux on a node's surface for a unit of leakage along
  /// the axis, of slope and of curvature. Two for each face: the current for a unit of either node's surface
  /// flux.
  const double* responses;
  const double* faces;
  // By cell, then by axis or side, then by group.
  double* leakages;  ///< along an axis, over the flux and `scale`
  double* transverse;
  double* surfaces;  ///< the flux on each side if no current crossed it
  double* outflows;  ///< the partner of a row's inflow

  ISOBIT_INLINE int axes() const { return level.sides() / 2; }
  template <int N>
  ISOBIT_INLINE std::int64_t by_axis(int cell, int layer, int axis) const {
    return (level.index(cell, layer) * axes() + axis) * level.groups<N>();
  }
  template <int N>
  ISOBIT_INLINE std::int64_t by_side(int cell, int layer, int side) const {
    return (level.index(cell, layer) * level.sides() + side) * level.groups<N>();
  }

  /// A leakage per unit flux that is large for this node, so that changes in `leakages` compare with relative
  /// changes in flux.
  template <int N>
  ISOBIT_INLINE static Pack<N> scale(const Row<N>& row, int axis, int g) {
    using P = Pack<N>;
    const P removal = larger(row.diagonal(g), P::all(kLeastFlux));
    return 4.0 * (P::load(row.inflow(2 * axis) + g) + P::load(row.inflow(2 * axis + 1) + g) + removal);
  }
};

/// The leakage across each axis, per volume: what the node's reactions leave after the leakage along it.
/// Summing the other axes' leakages would give the same in the end, but is unstable in flat nodes.
template <int N>
struct TransverseLeakage {
  NodalView view;
  double lambda;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    using P = Pack<N>;
    const std::int64_t kind = view.uncoupled.index(cell, layer);
    const double volume = view.nodes[kind].volume;
    if (volume == 0) return;
    const Row<N> row = view.uncoupled.row<N>(kind);
    const double* flux = view.level.at<N>(cell, layer);
    const double births = lambda * dot(row.production(), flux, row.groups());
    const double per_volume = 1 / volume;
    for (int g = 0; g < row.groups(); g += P::kSize) {
      P net = P::load(row.source() + g) + births * P::load(row.spectrum() + g);
      for (int from = 0; from < row.groups(); ++from) {
        P gains = flux[from] * P::load(row.block(from) + g);
        if (from >= g && from < g + P::kSize) gains.set(from - g, -gains[from - g]);
        net += gains;
      }
      for (int axis = 0; axis < view.axes(); ++axis) {
        const std::int64_t index = view.by_axis<N>(cell, layer, axis) + g;
        const P along = P::load(view.leakages + index) * P::load(flux + g) * NodalView::scale(row, axis, g);
        (per_volume * (net - along)).store(view.transverse + index);
      }
    }
  }
};

/// Solves each axis's equation within a node.
template <int N>
struct SurfaceFlux {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    const std::int64_t kind = view.uncoupled.index(cell, layer);
    if (view.nodes[kind].volume == 0) return;
    for (int axis = 0; axis < view.axes(); ++axis)
      solve_axis(view.nodes[kind], view.uncoupled.row<N>(kind), cell, layer, axis);
  }

  ISOBIT_INLINE const double* transverse_beside(int cell, int layer, int side) const {
    const Across other = view.level.across(cell, layer, side);
    return view.transverse + view.by_axis<N>(other.cell, other.layer, other.side / 2);
  }

  ISOBIT_INLINE void solve_axis(const Node& node, const Row<N>& row, int cell, int layer, int axis) const {
    using P = Pack<N>;
    const int groups = row.groups();
    const NodeAxis& along = node.axes[axis];
    const double* flux = view.level.at<N>(cell, layer);
    const std::int64_t index = view.by_axis<N>(cell, layer, axis);
    const double* lower = transverse_beside(cell, layer, 2 * axis);
    const double* upper = transverse_beside(cell, layer, 2 * axis + 1);
    const double* matrices = view.responses + std::int64_t{3} * along.response * groups * groups;
    Work<N> even(view.surfaces + view.by_side<N>(cell, layer, 2 * axis));
    Work<N> odd(view.surfaces + view.by_side<N>(cell, layer, 2 * axis + 1));
    for (int g = 0; g < groups; g += P::kSize) {
      even.set(g, P::load(flux + g));
      odd.set(g, P{});
    }
    for (int first = 0; first < groups; first += P::kSize) {
      const P own = P::load(view.transverse + index + first);
      const P below = P::load(lower + first) - own;
      const P above = P::load(upper + first) - own;
      const P leakage = (1 / node.volume) * P::load(view.leakages + index + first) * P::load(flux + first) *
                        NodalView::scale(row, axis, first);
      const P slope = along.slope[0] * below + along.slope[1] * above;
      const P curvature = along.curvature[0] * below + along.curvature[1] * above;
      for (int lane = 0; lane < P::kSize; ++lane) {
        const double* column = matrices + (first + lane) * groups;
        for (int g = 0; g < groups; g += P::kSize) {
          even.set(g, even.get(g) + leakage[lane] * P::load(column + g) +
                          curvature[lane] * P::load(column + 2 * groups * groups + g));
          odd.set(g, odd.get(g) + slope[lane] * P::load(column + groups * groups + g));
        }
      }
    }
    for (int g = 0; g < groups; g += P::kSize) {
      const P mean = even.get(g);
      even.set(g, mean - odd.get(g));
      odd.set(g, mean + odd.get(g));
    }
    even.finish();
    odd.finish();
  }
};

/// Finds the current through each side, and makes rows that give those currents for the present flux.
template <int N>
struct Couple {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    using P = Pack<N>;
    const std::int64_t kind = view.uncoupled.index(cell, layer);
    const Node& node = view.nodes[kind];
    if (node.volume == 0) return;
    const Row<N> bare = view.uncoupled.row<N>(kind);
    const Row<N> row = view.level.rows.at<N>(cell, layer);
    const int groups = row.groups();
    const double* flux = view.level.at<N>(cell, layer);
    // The pivots' place is free until the row is factored.
    Work<N> diagonal(row.inverse_pivots());
    for (int g = 0; g < groups; g += P::kSize) diagonal.set(g, bare.diagonal(g));
    for (int side = 0; side < view.level.sides(); ++side) {
      const Across other = view.level.across(cell, layer, side);
      const double* other_flux = view.level.at<N>(other.cell, other.layer);
      Work<N> flow(view.outflows + view.by_side<N>(cell, layer, side));
      find_current(node.sides[side].face, view.by_side<N>(cell, layer, side),
                   view.by_side<N>(other.cell, other.layer, other.side), flow);
      for (int g = 0; g < groups; g += P::kSize) {
        const P net = node.sides[side].area * flow.get(g);
        auto [in, out] = split(node.sides[side].kind, net, P::load(bare.inflow(side) + g), P::load(flux + g),
                               P::load(other_flux + g));
        in.store(row.inflow(side) + g);
        flow.set(g, out);
        diagonal.set(g, diagonal.get(g) + out);
      }
      flow.finish();
    }
    for (int g = 0; g < groups; g += P::kSize) row.set_diagonal(g, diagonal.get(g));
    row.factor();
  }

  ISOBIT_INLINE void find_current(int face, std::int64_t own, std::int64_t other, Work<N>& current) const {
    using P = Pack<N>;
    const int groups = view.level.groups<N>();
    const double* matrices = view.faces + std::int64_t{2} * face * groups * groups;
    for (int g = 0; g < groups; g += P::kSize) current.set(g, P{});
    for (int from = 0; from < groups; ++from) {
      const double inside = view.surfaces[own + from];
      const double outside = view.surfaces[other + from];
      for (int g = 0; g < groups; g += P::kSize) {
        current.set(g, current.get(g) + (inside * P::load(matrices + from * groups + g) -
                                         outside * P::load(matrices + (groups + from) * groups + g)));
      }
    }
  }

  struct Split {
    Pack<N> in;
    Pack<N> out;
  };

  // Writes a net flow as out * flux - in * other, with both as near the conductance as they can be while they
  // stay positive. The cap only acts where the nodal equations would make a flux negative.
  ISOBIT_INLINE static Split split(NodeSide::Kind kind, const Pack<N>& net, const Pack<N>& conductance,
                                   const Pack<N>& flux, const Pack<N>& other) {
    using P = Pack<N>;
    const P cap = 100.0 * conductance;
    if (kind == NodeSide::Kind::kJoinsItself) return {P{}, net / flux};
    if (kind == NodeSide::Kind::kBoundary) return {P{}, smaller(larger(net / flux, P{}), cap)};
    const P shift = (net - conductance * (flux - other)) / (flux + other);
    const P least = 0.2 * conductance;
    const P in = larger(larger(conductance - shift, least), (least * flux - net) / other);
    const P out = larger(larger(conductance + shift, least), (least * other + net) / flux);
    return {smaller(in, cap), smaller(out, cap)};
  }
};

/// The leakage along each axis that the rows give for the present flux.
template <int N>
struct AxialLeakage {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    using P = Pack<N>;
    const Row<N> row = view.level.rows.at<N>(cell, layer);
    for (int g = 0; g < row.groups(); g += P::kSize) {
      const P flux = P::load(view.level.at<N>(cell, layer) + g);
      for (int axis = 0; axis < view.axes(); ++axis) {
        P net{};
        for (int side = 2 * axis; side < 2 * axis + 2; ++side) {
          const Across other = view.level.across(cell, layer, side);
          net += P::load(view.outflows + view.by_side<N>(cell, layer, side) + g) * flux -
                 P::load(row.inflow(side) + g) * P::load(view.level.at<N>(other.cell, other.layer) + g);
        }
        const P scale = NodalView::scale(view.uncoupled.at<N>(cell, layer), axis, g);
        (net / (flux * scale)).store(view.leakages + view.by_axis<N>(cell, layer, axis) + g);
      }
    }
  }
};

/// Starts each cell's own row as that of finite differences.
struct SpreadRows {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    const std::int64_t kind = view.uncoupled.index(cell, layer);
    const Row<0> bare = view.uncoupled.row<0>(kind);
    const Row<0> row = view.level.rows.at<0>(cell, layer);
    for (double *to = row.data, *from = bare.data; to < row.inverse_pivots();) *to++ = *from++;
    for (int side = 0; side < view.level.sides(); ++side) {
      const NodeSide::Kind joint = view.nodes[kind].sides[side].kind;
      for (int g = 0; g < row.groups() && joint != NodeSide::Kind::kJoinsItself; ++g) {
        row.block(g)[g] += view.outflows[view.by_side<0>(cell, layer, side) + g] = bare.inflow(side)[g];
        if (joint == NodeSide::Kind::kInner) row.inflow(side)[g] = bare.inflow(side)[g];
      }
    }
    row.factor();
  }
};

/// The neutrons that leave a cell through the problem's boundary.
struct Escape {
  NodalView view;

  ISOBIT_INLINE double operator()(int cell, int layer, int) const {
    const Node& node = view.nodes[view.uncoupled.index(cell, layer)];
    double sum = 0;
    for (int side = 0; side < view.level.sides(); ++side) {
      if (node.sides[side].kind != NodeSide::Kind::kBoundary) continue;
      sum += dot(view.outflows + view.by_side<0>(cell, layer, side), view.level.at<0>(cell, layer),
                 view.level.groups<0>());
    }
    return sum;
  }
};

}  // namespace isobit::reactor
