#pragma once

#include <memory>
#include <span>

#include "isobit/surface/family.hpp"

namespace isobit::surface {

/// The case outlives the solver.
std::unique_ptr<RunSolver> make_solver(const SurfaceCase& surface, const Device& device,
                                       const Schedule& schedule = {});

/// Cases for the rejection-free engine, which advance as one convoy. They outlive the batch.
std::unique_ptr<Batch> make_batch(std::span<const SurfaceCase* const> surfaces, const Device& device);

/// Whether several runs of a case share the threads, each on one, or take them all in turn.
bool runs_side_by_side(const SurfaceCase& surface, const Device& device);

}  // namespace isobit::surface
