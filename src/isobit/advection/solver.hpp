#pragma once

#include "isobit/advection/model.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit::advection {

/// The model must outlive the solver.
std::unique_ptr<Solver> start_solver(const Model& model, const Device& device);

}  // namespace isobit::advection
