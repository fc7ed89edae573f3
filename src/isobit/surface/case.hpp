#pragma once

#include <memory>

#include "isobit/io/setting.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit::surface {

/// Reads and checks a case. Throws InputError.
std::unique_ptr<Problem> read_case(const Setting& root);

}  // namespace isobit::surface
