#pragma once

#include "isobit/reactor/solve/level_view.hpp"

// A node's axes are its pairs of opposite sides: the stack's first, then the plane's. Triangles have only the
// stack's. A channel is a way for neutrons to leak: an axis, or one side of a triangle.
namespace isobit::reactor {

inline constexpr int kTriangleSides = 3;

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
  int tilt_face;  ///< of a triangle: the face for the first moment along the side
  Kind kind;
  double area;
};

/// What the nodal method needs to know of a kind of cell. `per_volume` is 0 outside the problem. A triangle
/// keeps the responses of its sides' means and tilts in axes 1 and 2.
struct Node {
  double per_volume;
  NodeAxis axes[3];
  NodeSide sides[6];
};

/// How many values of each group the nodal method keeps for a cell. A triangle's tilts follow its other
/// values.
struct NodalShape {
  int axes;
  int tilts;

  ISOBIT_HD static NodalShape of(int sides) {
    return sides == 5 ? NodalShape{1, kTriangleSides} : NodalShape{sides / 2, 0};
  }
  ISOBIT_HD int channels() const { return axes + tilts; }
  ISOBIT_HD int leakages() const { return channels() + tilts; }
  /// Each channel's outflow and that through the boundary take the place of the leakage across each axis,
  /// and across a triangle's plane.
  ISOBIT_HD int shared() const { return channels() + 1; }
  ISOBIT_HD int surfaces() const { return 2 * (axes + tilts); }
  ISOBIT_HD int first_side(int channel) const { return channel < axes ? 2 * channel : axes + channel; }
};

struct NodalView {
  LevelView level;
  /// By kind of cell, like `nodes`.
  RowTable uncoupled;
  const Node* nodes;
  /// [response][from][3][to]: the flux on a node's surface for a unit of each thing that shapes it.
  const double* responses;
  /// [face][from][2][to]: the current for a unit of either node's surface flux.
  const double* faces;
  /// By response: the share of the fission that it leaves out.
  const double* excesses;
  NodalShape shape;
  // By cell, then as in NodalShape, then by group.
  double* leakages;
  double* shared;
  double* surfaces;
};

/// One cell of a NodalView. Its arrays are by group.
template <int N>
struct NodalCell {
  const NodalView& view;
  int cell;
  int layer;
  std::int64_t index = view.level.index(cell, layer);

  ISOBIT_INLINE int groups() const { return view.level.groups<N>(); }
  ISOBIT_INLINE const Node& node() const { return view.nodes[view.uncoupled.index(cell, layer)]; }
  ISOBIT_INLINE Row<N> bare() const { return view.uncoupled.at<N>(cell, layer); }
  ISOBIT_INLINE const double* flux() const { return view.level.flux + index * groups(); }
  /// Over the flux and `scale`.
  ISOBIT_INLINE double* leakage(int channel) const {
    return view.leakages + (index * view.shape.leakages() + channel) * groups();
  }
  /// The leakage across an axis, per volume. It lasts until the rows are made.
  ISOBIT_INLINE double* transverse(int axis) const {
    return view.shared + (index * view.shape.shared() + axis) * groups();
  }
  /// From then on: the partner of the row's inflows through a channel, and through the problem's boundary.
  ISOBIT_INLINE double* outflow(int channel) const { return transverse(channel); }
  ISOBIT_INLINE double* escape() const { return outflow(view.shape.channels()); }
  /// The flux on a side if no current crossed it.
  ISOBIT_INLINE double* surface(int side) const {
    return view.surfaces + (index * view.shape.surfaces() + side) * groups();
  }
  ISOBIT_INLINE NodalCell beyond(const Across& other) const { return {view, other.cell, other.layer}; }
  ISOBIT_INLINE Across across(int side) const { return view.level.across(cell, layer, side); }

  /// A leakage per unit flux that is large for this node, so that changes in `leakage` compare with relative
  /// changes in flux.
  template <class G>
  ISOBIT_INLINE auto scale(const Row<N>& bare, int channel, G g) const {
    const auto ends = g.of(bare.inflow(view.shape.first_side(channel))) +
                      g.of(bare.inflow(view.shape.first_side(channel + 1) - 1));
    return 4.0 * (ends + larger(bare.diagonal(g), g.all(kLeastFlux)));
  }

  /// The neutrons a second in a channel, or with `tilts` as the offset, the first moment of those in a side.
  template <class G>
  ISOBIT_INLINE auto flow(const Row<N>& bare, int channel, G g, int offset = 0) const {
    return g.of(leakage(channel + offset)) * g.of(flux()) * scale(bare, channel, g);
  }

  /// The outward current through a face, from both nodes' surface fluxes. The neighbour's tilt runs the other
  /// way, which `sign` undoes.
  template <class G>
  ISOBIT_INLINE auto current(int face, const double* inside, const double* outside, double sign, G g) const {
    const double* columns = view.faces + std::int64_t{2} * face * groups() * groups();
    const auto part = [&](int from) {
      const double* own = columns + 2 * from * groups();
      return inside[from] * g.of(own) - sign * outside[from] * g.of(own + groups());
    };
    auto sum = part(0);
    for (int from = 1; from < groups(); ++from) sum += part(from);
    return sum;
  }

  /// Calls `add(g, rise)` with this thread's share of the rises in surface flux that each of the groups
  /// `from` makes in turn. `rise(matrix, amounts)` is that of one of a response's three matrices.
  template <class G, class Add>
  ISOBIT_INLINE void respond(int response, G from, const Add& add) const {
    const double* columns = view.responses + (std::int64_t{response} * groups() + from.first) * 3 * groups();
    Team<N>{groups()}.each([&](auto g) {
      unrolled<G::kSize>([&](int lane) {
        add(g, [&](int matrix, const typename G::Values& amounts) {
          return amounts[lane] * g.of(columns + (3 * lane + matrix) * groups());
        });
      });
    });
  }
};

}  // namespace isobit::reactor
