#pragma once

#include <memory>

#include "isobit/reactor/kinetics/schedule.hpp"
#include "isobit/reactor/study/task.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit::reactor {

/// Solves a task's steady state and its adjoint, and follows its model's timeline from there.
/// The task and the schedule outlive the solver.
std::unique_ptr<Solver> start_transient(const Task& task, const Schedule& schedule, const Device& device);

/// Adds a transient to the plan of its steady state.
void plan_transient(const Task& task, const Schedule& schedule, Plan& plan);

}  // namespace isobit::reactor
