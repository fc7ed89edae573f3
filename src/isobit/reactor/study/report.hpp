#pragma once

#include "isobit/io/recorder.hpp"
#include "isobit/io/value.hpp"
#include "isobit/reactor/study/findings.hpp"

namespace isobit::reactor {

/// From the solver's flux to neutrons per cm^2 and s.
double flux_unit(const Task& task, const Findings& findings);

/// Records the fields, tables and pictures, and returns the summary.
Value report(const Task& task, const Findings& findings, Recorder& recorder);

/// Records the map and the axial profile of the power, and adds their peaks to a summary. Returns the map.
Value report_power_shape(const Mesh& mesh, const Tally& tally, Recorder& recorder, Value& summary);

}  // namespace isobit::reactor
