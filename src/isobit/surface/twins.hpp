#pragma once

#include <span>
#include <vector>

#include "isobit/surface/reading/surface_case.hpp"

// Runs of a slightly different mechanism, whose TOFs are compared with the case's: two for each step of the
// degree of rate control, and then one that checks the effect of stiffness scaling.
namespace isobit::surface {

int twin_count(const SurfaceCase& surface);

/// It has random numbers of its own, and no output.
SurfaceCase make_twin(const SurfaceCase& surface, int index);

/// Adds what the twins' means show to the summary, and warns where scaling has clearly changed a TOF.
void report_twins(const SurfaceCase& surface, const Averages& own, std::span<const Averages> twins,
                  Value& summary, std::vector<std::string>& warnings);

}  // namespace isobit::surface
