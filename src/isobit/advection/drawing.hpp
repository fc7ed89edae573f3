#pragma once

#include "isobit/advection/terrain.hpp"
#include "isobit/io/recorder.hpp"

namespace isobit::advection {

/// Draws a field of a plane, or the middle layer of a box, with what is not fluid left blank. All ranks call
/// it.
void draw(const Terrain& terrain, const double* values, const std::string& name, Recorder& recorder);

}  // namespace isobit::advection
