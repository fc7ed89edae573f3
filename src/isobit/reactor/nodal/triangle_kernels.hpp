#pragma once

#include "isobit/reactor/nodal/nodal_view.hpp"

// The current through each side of a triangle is linear along it: a mean and a tilt, which rises
// anticlockwise.
namespace isobit::reactor {

/// Solves the plane's equation within a triangle: each side's flux for the currents of the other two.
template <int N>
struct TriangleFlux {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    using P = Pack<N>;
    const std::int64_t kind = view.uncoupled.index(cell, layer);
    const Node& node = view.nodes[kind];
    if (node.volume == 0) return;
    const Row<N> row = view.uncoupled.row<N>(kind);
    const double per_area = 1 / node.sides[2].area;
    for (int side = 0; side < kTriangleSides; ++side) {
      const int next = side == 2 ? 0 : side + 1;
      const int last = side == 0 ? 2 : side - 1;
      Work<N> mean(view.surfaces + view.by_side<N>(cell, layer, 2 + side));
      Work<N> tilt(view.surfaces + view.by_side<N>(cell, layer, 2 + kTriangleSides + side));
      for (int g = 0; g < row.groups(); g += P::kSize) {
        mean.set(g, P::load(view.level.at<N>(cell, layer) + g));
        tilt.set(g, P{});
      }
      for (int g = 0; g < row.groups(); g += P::kSize) {
        const auto current = [&](int which, int offset) {
          return per_area * view.flow(row, cell, layer, 1 + which, g, offset);
        };
        const P next_mean = current(next, 0);
        const P last_mean = current(last, 0);
        const P next_tilt = current(next, kTriangleSides);
        const P last_tilt = current(last, kTriangleSides);
        const P next_slope = slope(node, cell, layer, next, g);
        const P last_slope = slope(node, cell, layer, last, g);
        view.respond(node.axes[1].response, 0, g, next_mean + last_mean, mean);
        view.respond(node.axes[1].response, 1, g, next_tilt - last_tilt, mean);
        view.respond(node.axes[1].response, 2, g,
                     slope(node, cell, layer, side, g) - 0.5 * (next_slope + last_slope), mean);
        view.respond(node.axes[2].response, 0, g, next_tilt + last_tilt, tilt);
        view.respond(node.axes[2].response, 1, g, next_mean - last_mean, tilt);
        view.respond(node.axes[2].response, 2, g, next_slope - last_slope, tilt);
      }
      mean.finish();
      tilt.finish();
    }
  }

  // The axial leakage is a plane through the three neighbours' values: the sum of these slopes, each times
  // the distance towards its side in inradii.
  ISOBIT_INLINE Pack<N> slope(const Node& node, int cell, int layer, int side, int g) const {
    using P = Pack<N>;
    if (node.sides[2 + side].kind != NodeSide::Kind::kInner || view.level.rise == 0) return P{};
    const int other = view.level.across(cell, layer, 2 + side).cell;
    return (1.0 / 3) *
           (P::load(view.across<N>(other, layer, 1) + g) - P::load(view.across<N>(cell, layer, 1) + g));
  }
};

/// Finds the tilt of the current through each side.
template <int N>
struct TiltCurrent {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    using P = Pack<N>;
    const std::int64_t kind = view.uncoupled.index(cell, layer);
    const Node& node = view.nodes[kind];
    if (node.volume == 0) return;
    const Row<N> row = view.uncoupled.row<N>(kind);
    for (int side = 2; side < 2 + kTriangleSides; ++side) {
      const Across other = view.level.across(cell, layer, side);
      Work<N> tilt(view.leakage<N>(cell, layer, side - 1 + kTriangleSides));
      view.find_current(node.sides[side].tilt_face, view.by_side<N>(cell, layer, side + kTriangleSides),
                        view.by_side<N>(other.cell, layer, other.side + kTriangleSides), -1, tilt);
      for (int g = 0; g < row.groups(); g += P::kSize) {
        const P unit = P::load(view.level.at<N>(cell, layer) + g) * view.scale(row, side - 1, g);
        // Only a flux that is held at its floor meets these bounds.
        tilt.set(g, larger(smaller(node.sides[side].area * tilt.get(g) / unit, P::all(10)), P::all(-10)));
      }
      tilt.finish();
    }
  }
};

}  // namespace isobit::reactor
