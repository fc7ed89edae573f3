#pragma once

#include <vector>

#include "isobit/reactor/solve/level.hpp"

namespace isobit::reactor {

/// The fastest group that gains from a slower one in any material, or the number of groups.
int first_thermal_group(const std::vector<Material>& materials);

/// The net flow through a side for a unit drop in flux to the neighbour, or for a unit flux at a boundary.
double conductance(const Mesh& mesh, const Cell& cell, int side, int group);

/// The mesh-centred finite-difference rows of each kind of cell. Sources are multiplied by `source_scale`.
Rows finite_difference_rows(const Device& device, const Mesh& mesh, double source_scale);

/// The same without leakage in the diagonal, and with each side's conductance in place of its inflow.
Rows uncoupled_rows(const Device& device, const Mesh& mesh, double source_scale);

}  // namespace isobit::reactor
