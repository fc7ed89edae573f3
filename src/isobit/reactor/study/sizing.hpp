#pragma once

#include "isobit/reactor/study/task.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit::reactor {

/// The method and the mesh, as `check` and the summary show them.
Value describe(const Model& model, const Division& division, const Method& method);

/// Sizes and times, for the first mesh if the solver is to choose one.
Plan plan_of(const Task& task);

/// Throws InputError if a layer of this mesh is too large to be indexed.
void require_indexable(const Model& model, const Division& division);

/// Whether the solver may choose this mesh unasked. The limit is the same on every machine, since it can
/// decide a result.
bool is_choosable(const Model& model, const Division& division, const Method& method);

}  // namespace isobit::reactor
