#include "isobit/reactor/nodal/node_response.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "isobit/reactor/model/multiplication.hpp"
#include "isobit/reactor/nodal/triangle_modes.hpp"

// With lengths in units of `distance` and X = distance^2 losses / D, the flux obeys div grad x = X x +
// leakage.
namespace isobit::reactor {
namespace {

std::vector<double> over_diffusion(const Material& material, double factor) {
  std::vector<double> values = material.diffusion;
  for (double& value : values) value = factor / value;
  return values;
}

Matrix scaled_losses(const Material& material, double distance, double lambda) {
  Matrix x = material.losses(lambda);
  x.scale_rows(over_diffusion(material, distance * distance));
  return x;
}

// How deep the continued fraction must go for about twelve digits. It does not depend on lambda, so the
// iteration meets no jumps.
int fraction_depth(const Material& material, double distance) {
  double largest = 0;
  for (int g = 0; g < material.groups(); ++g) {
    largest = std::max(largest, std::fabs(material.removal(g)) / material.diffusion[g]);
  }
  return 5 + static_cast<int>(std::min(4 * std::sqrt(distance * std::sqrt(largest)), 1000.0));
}

}  // namespace

double excess_fission(const Material& material, double distance, double lambda, double phase) {
  if (!material.fissions()) return 0;
  const double gain = lambda * multiplication(material, (phase / distance) * (phase / distance));
  return gain > 1 ? 1 - 1 / gain : 0;
}

// All follows from the tails c(n) = 1 / (n + X c(n + 2)) of the continued fraction of tanh(sqrt X) / sqrt X.
// That needs no eigenvectors and no division by X, which is singular in a void or a just critical material.
NodeResponse line_response(const Material& material, double distance, double lambda) {
  const Matrix x = scaled_losses(material, distance, lambda);
  const int depth = fraction_depth(material, distance);
  Matrix c1(material.groups(), 1.0 / (2 * depth + 1));
  Matrix c3;
  Matrix c5;
  for (int n = 2 * depth - 1; n > 0; n -= 2) {
    Matrix denominator = x * c1;
    denominator.add_to_diagonal(n);
    c5 = std::exchange(c3, std::exchange(c1, std::move(denominator).inverse()));
  }
  NodeResponse response{c1, {c3, c3 * c1, c5 * c3}};
  response.shapes[0].add(c1, -1);
  response.resistance.scale_columns(over_diffusion(material, distance));
  for (Matrix& shape : response.shapes) shape.scale_columns(over_diffusion(material, -distance * distance));
  return response;
}

// A sum over the triangle's modes but the constant one, which is the node's mean.
NodeResponse triangle_response(const Material& material, double distance, double lambda, bool tilt) {
  const Matrix x = scaled_losses(material, distance, lambda);
  const Matrix zero(material.groups());
  NodeResponse response{zero, {zero, zero, zero}};
  for (const TriangleMode& mode : kTriangleModes) {
    const std::array weights = tilt ? std::array{mode.b0_b0, mode.b0_b1, mode.b0_a1, mode.b0_c1}
                                    : std::array{mode.a0_a0, mode.a0_a1, mode.a0_b1, mode.a0_c0};
    if (weights[0] == 0) continue;
    Matrix shifted = x;
    shifted.add_to_diagonal(mode.eigenvalue);
    const Matrix inverse = std::move(shifted).inverse();
    response.resistance.add(inverse, weights[0]);
    for (int shape = 0; shape < 3; ++shape) response.shapes[shape].add(inverse, weights[shape + 1]);
  }
  // A tilt is three times its weighted average, and a side's length over the area is 2 / 3.
  const double reach = (tilt ? 3 : 1) * distance;
  response.resistance.scale_columns(over_diffusion(material, 2 * reach / 3));
  for (int shape = 0; shape < 3; ++shape) {
    response.shapes[shape].scale_columns(over_diffusion(material, -reach * (shape < 2 ? 2.0 / 3 : distance)));
  }
  return response;
}

}  // namespace isobit::reactor
