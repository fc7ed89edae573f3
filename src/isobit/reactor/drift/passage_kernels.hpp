#pragma once

#include <cmath>
#include <numbers>

#include "isobit/flow/blend.hpp"
#include "isobit/reactor/drift/box.hpp"

namespace isobit::reactor::drift {

/// A cell along one axis, with its lower face. One more follows the last cell, for its upper face.
struct AxisCell {
  double width;
  double measure;  ///< the width, or the area of a ring
  double girth;    ///< 1, or the face's circumference
  double gap;      ///< between the centres on both sides of the face, or to a boundary
  int region;      ///< this axis's term of an index into Geometry::materials
};

struct PassageView {
  Box box;
  const AxisCell* cells[3];
  /// By region: the share of the volume that flows.
  const double* fractions;
  bool open[3][2];

  ISOBIT_INLINE const AxisCell& along(const Spot& spot, int axis) const {
    return cells[axis][spot.place[axis]];
  }
  ISOBIT_INLINE int region(const Spot& spot) const {
    return along(spot, 0).region + along(spot, 1).region + along(spot, 2).region;
  }
  /// Of a cell's lower face.
  ISOBIT_INLINE double area(const Spot& spot, int axis) const {
    double product = along(spot, axis).girth;
    for (int other = 0; other < 3; ++other) product *= other == axis ? 1 : along(spot, other).measure;
    return product;
  }
  ISOBIT_INLINE Spot beside(Spot spot, int axis, int step) const {
    spot.at += step * box.stride[axis];
    spot.place[axis] += step;
    return spot;
  }

  /// The sum of `term(face)` over a cell's lower face, and over its upper one if no cell follows.
  template <class Term>
  ISOBIT_INLINE auto over_faces(const Spot& spot, int axis, const Term& term) const {
    const auto lower = term(spot);
    return box.is_last(spot, axis) ? lower + term(beside(spot, axis, 1)) : lower;
  }
};

/// The volume that crosses each face of one axis in a second, with none through walls. Sums the kinetic
/// energy of what was kept, and that of what was dropped at walls.
struct SampleFlow {
  PassageView passage;
  int axis;
  /// On the faces of the slab, or else by region, or else none.
  flow::Blend velocity;
  const double* channels;
  /// Whether the velocity is that of a Stokes stream function, which is too large by the radius.
  bool stokes;
  /// Whether a face without data is a wall.
  bool allows_gaps;
  float* flows;
  /// Area over length, or 0 for a wall.
  float* conductances;

  ISOBIT_INLINE Sums<2> operator()(int i, int j, int k) const {
    return passage.over_faces(passage.box.spot(i, j, k), axis,
                              [&](const Spot& face) { return sample(face); });
  }

  ISOBIT_INLINE Sums<2> sample(const Spot& face) const {
    const Box& box = passage.box;
    const bool first = face.place[axis] == 0;
    const bool last = face.place[axis] == box.size[axis];
    const int lower = passage.region(passage.beside(face, axis, first ? 0 : -1));
    const int upper = last ? lower : passage.region(face);
    const bool wet[2] = {passage.fractions[lower] > 0, passage.fractions[upper] > 0};
    const double area = passage.area(face, axis);
    flows[face.at] = conductances[face.at] = 0;
    if (area == 0 || !(wet[0] || wet[1])) return {};
    const double conductance = area / passage.along(face, axis).gap;
    const double flow = channels != nullptr ? area * channels[wet[0] ? lower : upper] : given(face, area);
    if (allows_gaps && std::isnan(flow)) return {};
    const double energy = flow * flow / conductance;
    if (wet[0] != wet[1] || ((first || last) && !passage.open[axis][last ? 1 : 0])) return {{0, energy}};
    flows[face.at] = static_cast<float>(flow);
    conductances[face.at] = static_cast<float>(conductance);
    return {{energy, 0}};
  }

  ISOBIT_INLINE double given(const Spot& face, double area) const {
    if (velocity.first == nullptr) return 0;
    const Box& box = passage.box;
    const Extent faces{box.size[0] + (axis == 0 ? 1 : 0), box.size[1] + (axis == 1 ? 1 : 0), 0};
    const double speed = velocity[faces.index(face.place[0], face.place[1], face.place[2] - box.slab.first)];
    return speed * (stokes ? 2 * std::numbers::pi * passage.along(face, 2 - axis).width : area);
  }
};

/// A flow less the gradient of a potential, which is 0 outside the box.
struct Projection {
  PassageView passage;
  float* flows[3];
  const float* conductances[3];
  const double* potential;

  ISOBIT_INLINE double change(const Spot& face, int axis) const {
    const Box& box = passage.box;
    const double below = face.place[axis] == 0 ? 0 : potential[face.at - box.stride[axis]];
    const double above = face.place[axis] == box.size[axis] ? 0 : potential[face.at];
    return conductances[axis][face.at] * (below - above);
  }
};

/// What each cell gains in volume, if there is a place for it. Sums the size of that, and of the flows.
struct FindDivergence {
  Projection projection;
  double per_unit = 1;
  float* gains = nullptr;

  ISOBIT_INLINE Sums<2> operator()(int i, int j, int k) const {
    const Box& box = projection.passage.box;
    const Spot spot = box.spot(i, j, k);
    double gain = 0;
    double size = 0;
    for (int n = 0; n < box.axes; ++n) {
      const int axis = Box::axis(n);
      for (int side = 0; side < 2; ++side) {
        const Spot face = projection.passage.beside(spot, axis, side);
        const double flow = projection.flows[axis][face.at];
        gain += (1 - 2 * side) * (flow + projection.change(face, axis));
        size += std::fabs(flow);
      }
    }
    if (gains != nullptr) gains[spot.at] = static_cast<float>(per_unit * gain);
    return {{std::fabs(gain), size}};
  }
};

/// Applies the potential, and sums the kinetic energy of the change.
struct ApplyProjection {
  Projection projection;

  ISOBIT_INLINE double operator()(int i, int j, int k) const {
    const PassageView& passage = projection.passage;
    double energy = 0;
    for (int n = 0; n < passage.box.axes; ++n) {
      const int axis = Box::axis(n);
      energy += passage.over_faces(passage.box.spot(i, j, k), axis, [&](const Spot& face) {
        const double change = projection.change(face, axis);
        float& flow = projection.flows[axis][face.at];
        flow = static_cast<float>(flow + change);
        return change == 0 ? 0 : change * change / projection.conductances[axis][face.at];
      });
    }
    return energy;
  }
};

/// Of all cells of a box.
struct FlowTotals {
  double volume = 0;
  /// What the cells pass on in a second, and the part of that in cells whose flow follows one axis.
  double passed = 0;
  Sums<3> aligned;
  double leaving = 0;
  double entering = 0;

  ISOBIT_INLINE friend FlowTotals operator+(const FlowTotals& a, const FlowTotals& b) {
    return {a.volume + b.volume, a.passed + b.passed, a.aligned + b.aligned, a.leaving + b.leaving,
            a.entering + b.entering};
  }
};

/// The volume of fuel in each cell that any flow reaches.
struct FindCapacities {
  PassageView passage;
  Couplings couplings;
  float* capacities;

  ISOBIT_INLINE FlowTotals operator()(int i, int j, int k) const {
    const Box& box = passage.box;
    const Spot spot = box.spot(i, j, k);
    FlowTotals totals;
    double inflow = 0;
    for (int n = 0; n < box.axes; ++n) {
      const int axis = Box::axis(n);
      const std::int64_t upper = spot.at + box.stride[axis];
      const double out[2] = {couplings.down(axis, spot.at), couplings.up(axis, upper)};
      const double in[2] = {couplings.up(axis, spot.at), couplings.down(axis, upper)};
      const double ends[2] = {spot.place[axis] == 0 ? 1.0 : 0.0, box.is_last(spot, axis) ? 1.0 : 0.0};
      inflow += in[0] + in[1];
      totals.aligned[axis] = out[0] + out[1];
      totals.passed += totals.aligned[axis];
      totals.leaving += ends[0] * out[0] + ends[1] * out[1];
      totals.entering += ends[0] * in[0] + ends[1] * in[1];
    }
    for (double& along : totals.aligned.values) along = along > 0.97 * totals.passed ? along : 0;
    const double volume = passage.area(spot, 2) * passage.along(spot, 2).width;
    const bool moves = inflow + totals.passed > 0;
    totals.volume = capacities[spot.at] =
        static_cast<float>(moves ? volume * passage.fractions[passage.region(spot)] : 0);
    return totals;
  }
};

}  // namespace isobit::reactor::drift
