#pragma once

#include "isobit/run/scan/worker.hpp"

namespace isobit {

/// The problem of a case with a `[scan]`. `read` reads one run's case, on any thread. A sample of the runs is
/// read at once, so that most faults show before any work is done. Throws InputError.
std::unique_ptr<Problem> read_scan(const Setting& root, ProblemReader read);

}  // namespace isobit
