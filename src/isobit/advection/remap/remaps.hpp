#pragma once

#include "isobit/advection/remap/density_remap.hpp"
#include "isobit/advection/remap/tracer_remap.hpp"

// Every remap that a schedule is compiled for.
// clang-format off
#define ISOBIT_FOR_EACH_REMAP(ACTION)                                                            \
  ACTION(DensityRemap<5>) ACTION(DensityRemap<7>) ACTION(DensityRemap<9>) ACTION(DensityRemap<11>) \
  ACTION(TracerRemap<5>) ACTION(TracerRemap<7>) ACTION(TracerRemap<9>) ACTION(TracerRemap<11>)
// clang-format on
