#include "isobit/reactor/nodal/leakage_fit.hpp"

#include <algorithm>
#include <ranges>

namespace isobit::reactor {
namespace {

bool reflects(const Mesh& mesh, const Side& side) {
  const std::vector<double>& ratio = mesh.model().boundaries[side.boundary].ratio;
  return side.neighbour_material == kNone && std::ranges::max(ratio) == 0;
}

constexpr double kContrast = 4;

// How far a side's neighbour tells the shape of the leakage across a node, from 0 to 1. Leakage follows the
// diffusion coefficient, so one that is far larger tells nothing.
double trust(const Mesh& mesh, int material, const Side& side) {
  if (side.neighbour_material == kNone) return 0;
  double ratio = 0;
  for (int g = 0; g < mesh.model().groups; ++g) {
    ratio = std::max(ratio, mesh.materials()[side.neighbour_material].diffusion[g] /
                                mesh.materials()[material].diffusion[g]);
  }
  return std::clamp(2 - ratio / kContrast, 0.0, 1.0);
}

// Adds `weight` times the fit through the neighbours that it has. A mirror supplies the node beyond it.
// Otherwise the fit is a line through two nodes.
void add_fit(const Mesh& mesh, const Side& lower, const Side& upper, bool has_lower, bool has_upper,
             double weight, NodeAxis& axis) {
  if (weight == 0) return;
  const double below = has_lower ? lower.neighbour_distance / lower.distance : 1;
  const double above = has_upper ? upper.neighbour_distance / upper.distance : 1;
  if ((has_lower || reflects(mesh, lower)) && (has_upper || reflects(mesh, upper))) {
    const double common = 2 * (below + above + 1);
    const double bends[2] = {has_lower ? weight / (common * (below + 1)) : 0,
                             has_upper ? weight / (common * (above + 1)) : 0};
    axis.curvature[0] += bends[0];
    axis.curvature[1] += bends[1];
    axis.slope[0] -= (2 * above + 1) * bends[0];
    axis.slope[1] += (2 * below + 1) * bends[1];
  } else {
    axis.slope[0] -= has_lower ? weight / (below + 1) : 0;
    axis.slope[1] += has_upper ? weight / (above + 1) : 0;
  }
}

}  // namespace

void fit_quadratic(const Mesh& mesh, int material, const Side& lower, const Side& upper, NodeAxis& axis) {
  const double below = trust(mesh, material, lower);
  const double above = trust(mesh, material, upper);
  for (const bool has_lower : {true, false}) {
    for (const bool has_upper : {true, false}) {
      add_fit(mesh, lower, upper, has_lower, has_upper,
              (has_lower ? below : 1 - below) * (has_upper ? above : 1 - above), axis);
    }
  }
}

bool has_contrast(const Mesh& mesh) {
  for (int g = 0; g < mesh.model().groups; ++g) {
    const auto [least, most] =
        std::ranges::minmax(mesh.materials() | std::views::transform([g](const Material& material) {
                              return material.diffusion[g];
                            }));
    if (most > kContrast * least) return true;
  }
  return false;
}

}  // namespace isobit::reactor
