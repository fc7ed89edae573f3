#pragma once

#include <span>

#include "isobit/surface/events/compile/mechanism.hpp"
#include "isobit/surface/events/kernel/task.hpp"

namespace isobit::surface::events {

/// Writes a run's rate constants into its memory, each times its reaction's entry in `scales`. A ramp is cut
/// into windows that the case alone fixes, and the constants are then bounds that hold in the one with that
/// number.
void set_constants(const Model& model, const Mechanism& mechanism, std::span<const double> scales, int window,
                   const Task& task);

/// The window that a time lies in.
int window_at(const Conditions& conditions, double time);

}  // namespace isobit::surface::events
