#pragma once

#include "isobit/reactor/mesh/mesh.hpp"
#include "isobit/reactor/nodal/nodal_view.hpp"

namespace isobit::reactor {

/// Adds the weights of the quadratic that shapes the leakage across one axis of a node.
void fit_quadratic(const Mesh& mesh, int material, const Side& lower, const Side& upper, NodeAxis& axis);

/// Whether those weights can depend on the materials' diffusion coefficients.
bool has_contrast(const Mesh& mesh);

}  // namespace isobit::reactor
