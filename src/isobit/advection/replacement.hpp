#pragma once

#include "isobit/advection/state.hpp"
#include "isobit/solver/steering.hpp"

namespace isobit::advection {

/// As Steering::check. `scratch` has room for a field.
void check_field(const Terrain& terrain, const Replacement& field, State& state, double* scratch);

/// As Steering::replace, for a state whose clocks agree. The mass that it adds is booked as a source.
void replace_field(const Terrain& terrain, const Replacement& field, State& state, double* scratch);

/// As Steering::framework.
Value framework_of(const Terrain& terrain, const State& state);

}  // namespace isobit::advection
