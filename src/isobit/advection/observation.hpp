#pragma once

#include "isobit/advection/observation_kernels.hpp"
#include "isobit/advection/state.hpp"

namespace isobit::advection {

/// The state at time 0. `scratch` has room for a field.
State initial_state(const Terrain& terrain, double* scratch);

/// Writes a substance into `shown` as users see it.
void show(const Terrain& terrain, const State& state, const Substance& substance, double* shown);
Range range_of(const Terrain& terrain, const State& state, const Substance& substance);

struct Holding {
  double mass = 0;
  double absolute_mass = 0;
};

/// In units of `Terrain::cell_volume`; the mass is summed exactly.
Holding holding_of(const Terrain& terrain, const State& state, const Substance& substance, double* scratch);

/// Against the quantity's `exact`, at `time`.
Comparison compare(const Terrain& terrain, const State& state, const Substance& substance,
                   const GivenFormula& exact, double time, double* scratch);

}  // namespace isobit::advection
