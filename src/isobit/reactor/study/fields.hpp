#pragma once

#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/reactor/solve/flux.hpp"

namespace isobit::reactor {

/// Records the coordinates, the flux times `unit` and its power density, a layer at a time, and draws them.
/// Returns the largest power density.
double record_fields(const Flux& flux, double unit, Recorder& recorder);

void record_adjoint(const Flux& flux, Recorder& recorder);

/// Records and draws the relative power of each region of the map.
void record_map(const Mesh& mesh, const std::vector<double>& powers, Recorder& recorder);

}  // namespace isobit::reactor
