#pragma once

#include "isobit/run/scan/worker.hpp"

namespace isobit {

/// Runs all of a scan over the device's threads and ranks. `typical` is a plan with the mean times and the
/// most memory of one run.
std::unique_ptr<Solver> make_scan_solver(const ScanPoints& points, ProblemReader read, const Plan& typical,
                                         const Device& device);

}  // namespace isobit
