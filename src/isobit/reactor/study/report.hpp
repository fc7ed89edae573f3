#pragma once

#include "isobit/io/recorder.hpp"
#include "isobit/io/value.hpp"
#include "isobit/reactor/study/findings.hpp"

namespace isobit::reactor {

/// Records the fields, tables and pictures, and returns the summary.
Value report(const Task& task, const Findings& findings, Recorder& recorder);

}  // namespace isobit::reactor
