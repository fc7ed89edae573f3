#pragma once

#include "isobit/formula/evaluation.hpp"

namespace isobit {

/// Whether interval arithmetic proves that all points of `count` items along an axis give one value, but for
/// the sign of a zero. The bounds hold for the rounded values, so skipping points on its word changes no bit.
bool is_flat(const Evaluation& evaluation, std::array<int, 3> start, int axis, int count);

}  // namespace isobit
