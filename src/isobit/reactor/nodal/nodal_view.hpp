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

/// What the nodal method needs to know of a kind of cell. The volume is 0 outside the problem. A triangle
/// keeps the responses of its sides' means and tilts in axes 1 and 2.
struct Node {
  double volume;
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
  ISOBIT_HD int transverse() const { return axes + (tilts > 0 ? 1 : 0); }
  ISOBIT_HD int surfaces() const { return 2 * (axes + tilts); }
  ISOBIT_HD int first_side(int channel) const { return channel < axes ? 2 * channel : axes + channel; }
};

struct NodalView {
  LevelView level;
  /// By kind of cell, like `nodes`.
  RowTable uncoupled;
  const Node* nodes;
  /// Matrices [from][to]. Three for each response: the flux on a node's surface for a unit of each thing that
  /// shapes it. Two for each face: the current for a unit of either node's surface flux.
  const double* responses;
  const double* faces;
  NodalShape shape;
  // By cell, then as in NodalShape, then by group.
  double* leakages;  ///< through a channel, over the flux and `scale`
  double* transverse;
  double* surfaces;  ///< the flux on each side if no current crossed it
  double* outflows;  ///< the partner of a row's inflow

  template <int N>
  ISOBIT_INLINE double* leakage(int cell, int layer, int channel) const {
    return leakages + (level.index(cell, layer) * shape.leakages() + channel) * level.groups<N>();
  }
  template <int N>
  ISOBIT_INLINE double* across(int cell, int layer, int axis) const {
    return transverse + (level.index(cell, layer) * shape.transverse() + axis) * level.groups<N>();
  }
  template <int N>
  ISOBIT_INLINE std::int64_t by_side(int cell, int layer, int side) const {
    return (level.index(cell, layer) * shape.surfaces() + side) * level.groups<N>();
  }

  /// A leakage per unit flux that is large for this node, so that changes in `leakages` compare with relative
  /// changes in flux.
  template <int N>
  ISOBIT_INLINE Pack<N> scale(const Row<N>& row, int channel, int g) const {
    using P = Pack<N>;
    const P ends = P::load(row.inflow(shape.first_side(channel)) + g) +
                   P::load(row.inflow(shape.first_side(channel + 1) - 1) + g);
    return 4.0 * (ends + larger(row.diagonal(g), P::all(kLeastFlux)));
  }

  /// The neutrons a second in a channel, or with `tilts` as the offset, the first moment of those in a side.
  template <int N>
  ISOBIT_INLINE Pack<N> flow(const Row<N>& row, int cell, int layer, int channel, int g,
                             int offset = 0) const {
    using P = Pack<N>;
    return P::load(leakage<N>(cell, layer, channel + offset) + g) * P::load(level.at<N>(cell, layer) + g) *
           scale(row, channel, g);
  }

  /// The outward current through a face, from the two nodes' places in `surfaces`. The neighbour's tilt runs
  /// the other way, which `sign` undoes.
  template <int N>
  ISOBIT_INLINE void find_current(int face, std::int64_t own, std::int64_t other, double sign,
                                  Work<N>& current) const {
    using P = Pack<N>;
    const int groups = level.groups<N>();
    const double* matrices = faces + std::int64_t{2} * face * groups * groups;
    for (int g = 0; g < groups; g += P::kSize) current.set(g, P{});
    for (int from = 0; from < groups; ++from) {
      const double inside = surfaces[own + from];
      const double outside = sign * surfaces[other + from];
      for (int g = 0; g < groups; g += P::kSize) {
        current.set(g, current.get(g) + (inside * P::load(matrices + from * groups + g) -
                                         outside * P::load(matrices + (groups + from) * groups + g)));
      }
    }
  }

  /// Adds one of a response's matrices times `values`, which are those of the groups from `first` on.
  template <int N>
  ISOBIT_INLINE void respond(int response, int matrix, int first, const Pack<N>& values, Work<N>& sum) const {
    using P = Pack<N>;
    const int groups = level.groups<N>();
    const double* columns = responses + ((std::int64_t{3} * response + matrix) * groups + first) * groups;
    for (int lane = 0; lane < P::kSize; ++lane) {
      for (int g = 0; g < groups; g += P::kSize)
        sum.set(g, sum.get(g) + values[lane] * P::load(columns + lane * groups + g));
    }
  }
};

}  // namespace isobit::reactor
