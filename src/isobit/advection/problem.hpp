#pragma once

#include "isobit/advection/model.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit::advection {

std::unique_ptr<Problem> make_problem(Model model);

}  // namespace isobit::advection
