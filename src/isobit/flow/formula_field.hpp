#pragma once

#include <functional>
#include <memory>

#include "isobit/flow/time_field.hpp"
#include "isobit/formula/grid_formula.hpp"

namespace isobit::flow {

/// Fills an array on the device for a time.
using Filler = std::function<void(double time, double* values)>;

/// A formula as a field of `size` values. `filler_for` says how a formula becomes an array, and must be
/// linear. A sum of one or two products f(t) g(x, y, z) is filled only once.
std::unique_ptr<TimeField> formula_field(const Device& device, const Formula& formula, std::int64_t size,
                                         const std::function<Filler(const Formula&)>& filler_for);

std::unique_ptr<TimeField> formula_field(const Device& device, const Formula& formula,
                                         const GridPoints& points);

/// How many arrays such a field holds.
int arrays_of(const Formula& formula);

}  // namespace isobit::flow
