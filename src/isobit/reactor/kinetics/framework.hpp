#pragma once

#include "isobit/io/value.hpp"
#include "isobit/reactor/study/task.hpp"

namespace isobit::reactor {

/// What a transient cannot change as it runs, as Steering::framework has it: what shapes its fields, and what
/// acts only on the steady state that it has left.
Value framework_of(const Task& task);

}  // namespace isobit::reactor
