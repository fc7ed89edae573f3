#pragma once

#include <nanobind/nanobind.h>

#include <functional>

#include "isobit/io/value.hpp"

namespace isobit::python {

namespace nb = nanobind;

/// For a whole call, or for a part of one that touches no Python object, other threads may run.
using Unlocked = nb::call_guard<nb::gil_scoped_release>;
template <class Work>
auto unlocked(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// From None, bool, int, float, str, list and dict. Throws InputError for anything else.
Value to_value(nb::handle object);
nb::object to_object(const Value& value);

/// Calls Python between pieces, which also lets it raise KeyboardInterrupt. Waiting for the interpreter's
/// lock can take longer than a piece, so it does not do so after each.
std::function<void(double)> reporting_to(nb::handle on_progress);

void bind_elementary(nb::module_& module);
void bind_sums(nb::module_& module);
void bind_examples(nb::module_& module);
void bind_modes(nb::module_& module);
void bind_outcomes(nb::module_& module);
void bind_runs(nb::module_& module);

}  // namespace isobit::python
