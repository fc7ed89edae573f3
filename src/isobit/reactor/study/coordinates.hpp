#pragma once

#include "isobit/io/recorder.hpp"
#include "isobit/reactor/mesh/mesh.hpp"

namespace isobit::reactor {

/// Records the groups, and the places of the cells.
void record_coordinates(const Mesh& mesh, Recorder& recorder);

/// Numbers the families from 1.
void record_families(const Model& model, Recorder& recorder);

}  // namespace isobit::reactor
