#pragma once

#include <array>

#include "isobit/reactor/model/material.hpp"

namespace isobit::reactor {

/// How the flux on a side of a homogeneous node departs from the node's mean, as matrices (to, from) over the
/// groups.
struct NodeResponse {
  /// The fall for a unit of current out through that side.
  Matrix resistance;
  /// The rise for a unit of each other thing that shapes the flux.
  std::array<Matrix, 3> shapes;
};

/// The share of the fission that a node's response leaves out, so that the flux in it bends by no more than
/// `phase` radians over `distance`.
double excess_fission(const Material& material, double distance, double lambda, double phase);

/// Exact along an axis, `distance` either side of the centre. The shapes are the leakage along the axis, and
/// the slope and the curvature of the leakage across it.
NodeResponse line_response(const Material& material, double distance, double lambda);

/// For the mean or the tilt along a side of an equilateral triangle whose inradius is `distance`. The shapes
/// are the sum of the other two sides' currents of the same kind, the difference of those of the other kind,
/// and the slope of the axial leakage across or along the side.
NodeResponse triangle_response(const Material& material, double distance, double lambda, bool tilt);

}  // namespace isobit::reactor
