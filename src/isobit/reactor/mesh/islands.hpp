#pragma once

#include <vector>

#include "isobit/reactor/mesh/mesh.hpp"

namespace isobit::reactor {

/// The parts of a problem between which no neutron passes, each as its indices in Geometry::materials.
std::vector<std::vector<int>> find_islands(const Mesh& mesh);

}  // namespace isobit::reactor
