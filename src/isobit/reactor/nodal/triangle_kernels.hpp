#pragma once

#include "isobit/reactor/nodal/nodal_view.hpp"

// The current through each side of a triangle is linear along it: a mean and a tilt, which rises
// anticlockwise.
namespace isobit::reactor {

/// Solves the plane's equation within a triangle: each side's flux for the currents of the other two.
template <int N>
struct TriangleFlux {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    const NodalCell<N> own{view, cell, layer};
    const Node& node = own.node();
    if (node.per_volume == 0) return;
    const Row<N> row = own.bare();
    const double per_area = 1 / node.sides[2].area;
    // The means of the three sides, and then their tilts.
    Work<N, 2 * kTriangleSides> surfaces(own.surface(2), row.groups());
    row.each([&](auto g) {
      unrolled<kTriangleSides>([&](int side) {
        surfaces.set(g, g.of(own.flux()), side);
        surfaces.set(g, g.all(0), kTriangleSides + side);
      });
    });
    row.every([&](auto from) {
      using P = typename decltype(from)::Values;
      P means[kTriangleSides];
      P tilts[kTriangleSides];
      P slopes[kTriangleSides];
      unrolled<kTriangleSides>([&](int side) {
        means[side] = per_area * own.flow(row, 1 + side, from);
        tilts[side] = per_area * own.flow(row, 1 + side, from, kTriangleSides);
        slopes[side] = slope(own, node, side, from);
      });
      unrolled<kTriangleSides>([&](int side) {
        const int next = (side + 1) % kTriangleSides;
        const int last = (side + 2) % kTriangleSides;
        const auto add = [&](int response, int surface, const P& like, const P& unlike, const P& axial) {
          own.respond(response, from, [&](auto g, const auto& rise) {
            surfaces.add(g, rise(0, like) + rise(1, unlike) + rise(2, axial), surface);
          });
        };
        add(node.axes[1].response, side, means[next] + means[last], tilts[next] - tilts[last],
            slopes[side] - 0.5 * (slopes[next] + slopes[last]));
        add(node.axes[2].response, kTriangleSides + side, tilts[next] + tilts[last],
            means[next] - means[last], slopes[next] - slopes[last]);
      });
    });
    surfaces.finish();
  }

  // The axial leakage is a plane through the three neighbours' values: the sum of these slopes, each times
  // the distance towards its side in inradii.
  template <class G>
  ISOBIT_INLINE typename G::Values slope(const NodalCell<N>& own, const Node& node, int side, G g) const {
    if (node.sides[2 + side].kind != NodeSide::Kind::kInner || view.level.rise == 0) return g.all(0);
    return (1.0 / 3) * (g.of(own.beyond(own.across(2 + side)).transverse(1)) - g.of(own.transverse(1)));
  }
};

/// Finds the tilt of the current through each side.
template <int N>
struct TiltCurrent {
  NodalView view;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    const NodalCell<N> own{view, cell, layer};
    if (own.node().per_volume == 0) return;
    for (int side = 2; side < 2 + kTriangleSides; ++side) find_tilt(own, own.node().sides[side], side);
  }

  ISOBIT_INLINE static void find_tilt(const NodalCell<N>& own, const NodeSide& joint, int side) {
    const Across across = own.across(side);
    const double* outside = own.beyond(across).surface(across.side + kTriangleSides);
    const Row<N> row = own.bare();
    row.each([&](auto g) {
      const auto tilt =
          joint.area * own.current(joint.tilt_face, own.surface(side + kTriangleSides), outside, -1, g);
      const auto unit = g.of(own.flux()) * own.scale(row, side - 1, g);
      // Only a flux that is held at its floor meets these bounds.
      g.set(own.leakage(side - 1 + kTriangleSides), larger(smaller(tilt / unit, g.all(10)), g.all(-10)));
    });
  }
};

}  // namespace isobit::reactor
