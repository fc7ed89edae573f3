#pragma once

#include "isobit/reactor/nodal/nodal_view.hpp"

namespace isobit::reactor {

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
      for (int axis = 0; axis < view.shape.transverse(); ++axis) {
        const int last = axis < view.shape.axes ? axis : view.shape.channels() - 1;
        P rest = net;
        for (int channel = axis; channel <= last; ++channel)
          rest = rest - view.flow(row, cell, layer, channel, g);
        (per_volume * rest).store(view.across<N>(cell, layer, axis) + g);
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
    for (int axis = 0; axis < view.shape.axes; ++axis)
      solve_axis(view.nodes[kind], view.uncoupled.row<N>(kind), cell, layer, axis);
  }

  ISOBIT_INLINE const double* transverse_beside(int cell, int layer, int side) const {
    const Across other = view.level.across(cell, layer, side);
    return view.across<N>(other.cell, other.layer, other.side / 2);
  }

  ISOBIT_INLINE void solve_axis(const Node& node, const Row<N>& row, int cell, int layer, int axis) const {
    using P = Pack<N>;
    const int groups = row.groups();
    const NodeAxis& along = node.axes[axis];
    const double* flux = view.level.at<N>(cell, layer);
    const double* lower = transverse_beside(cell, layer, 2 * axis);
    const double* upper = transverse_beside(cell, layer, 2 * axis + 1);
    Work<N> even(view.surfaces + view.by_side<N>(cell, layer, 2 * axis));
    Work<N> odd(view.surfaces + view.by_side<N>(cell, layer, 2 * axis + 1));
    for (int g = 0; g < groups; g += P::kSize) {
      even.set(g, P::load(flux + g));
      odd.set(g, P{});
    }
    for (int first = 0; first < groups; first += P::kSize) {
      const P own = P::load(view.across<N>(cell, layer, axis) + first);
      const P below = P::load(lower + first) - own;
      const P above = P::load(upper + first) - own;
      view.respond(along.response, 0, first, (1 / node.volume) * view.flow(row, cell, layer, axis, first),
                   even);
      view.respond(along.response, 1, first, along.slope[0] * below + along.slope[1] * above, odd);
      view.respond(along.response, 2, first, along.curvature[0] * below + along.curvature[1] * above, even);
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
  bool own_reactions;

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
    for (int g = 0; g < groups; g += P::kSize)
      diagonal.set(g, own_reactions ? row.diagonal(g) : bare.diagonal(g));
    for (int side = 0; side < view.level.sides(); ++side) {
      const Across other = view.level.across(cell, layer, side);
      const double* other_flux = view.level.at<N>(other.cell, other.layer);
      Work<N> flow(view.outflows + view.by_side<N>(cell, layer, side));
      view.find_current(node.sides[side].face, view.by_side<N>(cell, layer, side),
                        view.by_side<N>(other.cell, other.layer, other.side), 1, flow);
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

/// The leakage through each channel that the rows give for the present flux.
template <int N>
struct ChannelLeakage {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    using P = Pack<N>;
    const Row<N> row = view.level.rows.at<N>(cell, layer);
    for (int g = 0; g < row.groups(); g += P::kSize) {
      const P flux = P::load(view.level.at<N>(cell, layer) + g);
      for (int channel = 0; channel < view.shape.channels(); ++channel) {
        P net{};
        for (int side = view.shape.first_side(channel); side < view.shape.first_side(channel + 1); ++side) {
          const Across other = view.level.across(cell, layer, side);
          net += P::load(view.outflows + view.by_side<N>(cell, layer, side) + g) * flux -
                 P::load(row.inflow(side) + g) * P::load(view.level.at<N>(other.cell, other.layer) + g);
        }
        const P scale = view.scale(view.uncoupled.at<N>(cell, layer), channel, g);
        (net / (flux * scale)).store(view.leakage<N>(cell, layer, channel) + g);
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
