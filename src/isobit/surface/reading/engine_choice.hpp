#pragma once

#include <string>

#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {

/// Reads `run.mode`, `run.template` and `run.seed`, and compiles the mechanism for the engine that they ask
/// for. The limits of the run are known. `counts_events` says what else needs stops at counts, or is empty.
void choose_engine(const Setting& root, const std::string& counts_events, bool for_trials,
                   SurfaceCase& surface);

/// Why a mode does not apply to a case and what to do about it, or nothing if it does.
std::string mode_obstacle(const SurfaceCase& surface, Mode mode, int template_cells);

}  // namespace isobit::surface
