#pragma once

#include "isobit/reactor/input/maps.hpp"
#include "isobit/reactor/mesh/division.hpp"

namespace isobit::reactor {

Geometry read_geometry(const Setting& table, const Names& materials);

MeshRequest read_mesh(const Setting& table, const Model& model);

/// Needs the model's groups and geometry.
void read_boundaries(const Setting& table, Model& model);

}  // namespace isobit::reactor
