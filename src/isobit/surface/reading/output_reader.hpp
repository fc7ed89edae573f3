#pragma once

#include <string>

#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {

/// Whether `[output]` samples at counts of events.
bool samples_by_events(const Setting& table);

/// Reads `[output]` for a case whose limits and engine are known.
Output read_output(const Setting& table, const SurfaceCase& surface);

/// A cadence as a case file has it.
Value setting_of(const Cadence& cadence);

/// The index of a gas. The name may end in `(g)`.
int find_gas(const Model& model, std::string name, const Setting& where);

}  // namespace isobit::surface
