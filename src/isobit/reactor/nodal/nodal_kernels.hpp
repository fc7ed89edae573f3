#pragma once

#include "isobit/reactor/nodal/nodal_view.hpp"

namespace isobit::reactor {

/// The leakage across each axis, per volume: what the node's reactions leave after the leakage along it.
/// Summing the other axes' leakages would give the same in the end, but is unstable in flat nodes.
template <int N>
struct TransverseLeakage {
  NodalView view;
  double lambda;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    const NodalCell<N> own{view, cell, layer};
    const Node& node = own.node();
    if (node.per_volume == 0) return;
    const Row<N> row = own.bare();
    const double* flux = own.flux();
    const double births = lambda * row.births(flux);
    row.each([&](auto g) {
      // The block holds the losses as if they were gains.
      auto net = g.of(row.source()) + births * g.of(row.spectrum()) - 2.0 * (row.diagonal(g) * g.of(flux));
      for (int from = 0; from < row.groups(); ++from) net += flux[from] * g.of(row.block(from));
      const auto keep = [&](int axis, const decltype(net)& rest) {
        const double excess = view.excesses[node.axes[axis].response] * births;
        g.set(own.transverse(axis), node.per_volume * (rest - excess * g.of(row.spectrum())));
      };
      for (int axis = 0; axis < view.shape.axes; ++axis) keep(axis, net - own.flow(row, axis, g));
      if (view.shape.tilts == 0) return;
      for (int side = 0; side < kTriangleSides; ++side) net = net - own.flow(row, 1 + side, g);
      keep(1, net);
    });
  }
};

/// Solves each axis's equation within a node.
template <int N>
struct SurfaceFlux {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    const NodalCell<N> own{view, cell, layer};
    const Node& node = own.node();
    if (node.per_volume == 0) return;
    solve_axis(own, node, 0);
    for (int axis = 1; axis < view.shape.axes; ++axis) solve_axis(own, node, axis);
  }

  ISOBIT_INLINE static const double* transverse_beside(const NodalCell<N>& own, int side) {
    const Across other = own.across(side);
    return own.beyond(other).transverse(other.side >> 1);
  }

  ISOBIT_INLINE static void solve_axis(const NodalCell<N>& own, const Node& node, int axis) {
    const Row<N> row = own.bare();
    const NodeAxis& along = node.axes[axis];
    const double* lower = transverse_beside(own, 2 * axis);
    const double* upper = transverse_beside(own, 2 * axis + 1);
    Work<N> even(own.surface(2 * axis));
    Work<N> odd(own.surface(2 * axis + 1));
    row.each([&](auto g) {
      even.set(g, g.of(own.flux()));
      odd.set(g, g.all(0));
    });
    row.every([&](auto from) {
      const auto below = from.of(lower) - from.of(own.transverse(axis));
      const auto above = from.of(upper) - from.of(own.transverse(axis));
      const auto leakage = node.per_volume * own.flow(row, axis, from);
      const auto slope = along.slope[0] * below + along.slope[1] * above;
      const auto curvature = along.curvature[0] * below + along.curvature[1] * above;
      own.respond(along.response, from, [&](auto g, const auto& rise) {
        even.add(g, rise(0, leakage) + rise(2, curvature));
        odd.add(g, rise(1, slope));
      });
    });
    row.each([&](auto g) {
      const auto mean = even.get(g);
      even.set(g, mean - odd.get(g));
      odd.add(g, mean);
    });
    even.finish();
    odd.finish();
  }
};

/// The coefficients of a net flow through a side, which is out * flux - in * the neighbour's flux.
template <class P>
struct Coupling {
  P in;
  P out;
};

/// Gives a row the inflows of `coupling(side)`, and adds the outflows to `losses` for its diagonal.
template <int N, class G, class Couplings>
ISOBIT_INLINE void set_couplings(const NodalCell<N>& own, const Row<N>& row, G g, typename G::Values losses,
                                 const Couplings& coupling) {
  const NodalShape& shape = own.view.shape;
  const Node& node = own.node();
  typename G::Values escape{};
  const auto outflow = [&](int side) {
    const auto [in, out] = coupling(side);
    g.set(row.inflow(side), in);
    if (node.sides[side].kind == NodeSide::Kind::kBoundary) escape += out;
    return out;
  };
  const auto keep = [&](int channel, const typename G::Values& out) {
    g.set(own.outflow(channel), out);
    losses += out;
  };
  const auto along = [&](int axis) {
    const auto lower = outflow(2 * axis);
    keep(axis, lower + outflow(2 * axis + 1));
  };
  along(0);
  for (int axis = 1; axis < shape.axes; ++axis) along(axis);
  for (int side = 0; side < shape.tilts; ++side) keep(1 + side, outflow(2 + side));
  g.set(own.escape(), escape);
  row.set_losses(g, losses);
}

/// Finds the current through each side, and makes rows that give those currents for the present flux.
template <int N>
struct Couple {
  NodalView view;
  bool own_reactions;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    const NodalCell<N> own{view, cell, layer};
    const Node& node = own.node();
    if (node.per_volume == 0) return;
    const Row<N> bare = own.bare();
    const Row<N> row = view.level.rows.at<N>(cell, layer);
    row.each([&](auto g) {
      set_couplings(own, row, g, own_reactions ? row.diagonal(g) : bare.diagonal(g), [&](int side) {
        const Across across = own.across(side);
        const NodalCell<N> other = own.beyond(across);
        const NodeSide& joint = node.sides[side];
        const auto net =
            joint.area * own.current(joint.face, own.surface(side), other.surface(across.side), 1, g);
        return split(joint.kind, net, kStiffer * g.of(bare.inflow(side)), g.of(own.flux()),
                     g.of(other.flux()));
      });
    });
    row.factor_after_losses();
  }

  // Nodes pass on a ripple in the flux more readily than finite differences do.
  static constexpr double kStiffer = 1.15;

  // Both coefficients stay as near the conductance as they can while they are positive. The cap only acts
  // where the nodal equations would make a flux negative.
  template <class P>
  ISOBIT_INLINE static Coupling<P> split(NodeSide::Kind kind, const P& net, const P& conductance,
                                         const P& flux, const P& other) {
    const P cap = 100.0 * conductance;
    if (kind == NodeSide::Kind::kJoinsItself) return {P{}, net / flux};
    if (kind == NodeSide::Kind::kBoundary) return {P{}, smaller(larger(net / flux, P{}), cap)};
    const P shift = (net - conductance * (flux - other)) / (flux + other);
    const P least = 0.2 * conductance;
    const P in = conductance - shift;
    const P out = conductance + shift;
    const P margin = smaller(in, out) - least;
    if (!any_negative(margin)) return {in, out};
    return {where_negative(margin, smaller(larger(least, (least * flux - net) / other), cap), in),
            where_negative(margin, smaller(larger(least, (least * other + net) / flux), cap), out)};
  }
};

/// The leakage through each channel that the rows give for the present flux.
template <int N>
struct ChannelLeakage {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    const NodalCell<N> own{view, cell, layer};
    const Row<N> bare = own.bare();
    const Row<N> row = view.level.rows.at<N>(cell, layer);
    row.each([&](auto g) {
      const auto flux = g.of(own.flux());
      const auto inflow = [&](int side) {
        return g.of(row.inflow(side)) * g.of(own.beyond(own.across(side)).flux());
      };
      const auto keep = [&](int channel, const decltype(flux)& in) {
        g.set(own.leakage(channel),
              (g.of(own.outflow(channel)) * flux - in) / (flux * own.scale(bare, channel, g)));
      };
      keep(0, inflow(0) + inflow(1));
      for (int axis = 1; axis < view.shape.axes; ++axis) keep(axis, inflow(2 * axis) + inflow(2 * axis + 1));
      for (int side = 0; side < view.shape.tilts; ++side) keep(1 + side, inflow(2 + side));
    });
  }
};

/// Starts each cell's own row as that of finite differences.
template <int N>
struct SpreadRows {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    const NodalCell<N> own{view, cell, layer};
    const Row<N> bare = own.bare();
    const Row<N> row = view.level.rows.at<N>(cell, layer);
    row.copy_reactions(bare);
    row.sync();
    row.each([&](auto g) {
      using P = typename decltype(g)::Values;
      set_couplings(own, row, g, bare.diagonal(g), [&](int side) {
        const NodeSide::Kind kind = own.node().sides[side].kind;
        const P conductance = kind == NodeSide::Kind::kJoinsItself ? P{} : g.of(bare.inflow(side));
        return Coupling<P>{kind == NodeSide::Kind::kInner ? conductance : P{}, conductance};
      });
    });
    row.factor_after_losses();
  }
};

/// The neutrons that leave a cell through the problem's boundary.
struct Escape {
  NodalView view;

  ISOBIT_INLINE double operator()(int cell, int layer, int) const {
    const NodalCell<0> own{view, cell, layer};
    return dot(own.escape(), own.flux(), own.groups());
  }
};

}  // namespace isobit::reactor
