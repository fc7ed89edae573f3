#pragma once

#include "isobit/flow/dimensions.hpp"
#include "isobit/flow/velocity.hpp"

namespace isobit::flow {

/// Where the points of the component along `own_axis` lie: at the file's coordinates or, without any, spread
/// over the domain. `physical` is false if the file is in the case's own units.
std::array<FileAxis, 3> place_axes(const ArrayFile& file, const ArrayInfo& array, const Layout& layout,
                                   const Domain& domain, int own_axis, bool physical,
                                   const FileSettings& settings);

/// The two items of a dimension to interpolate between, and the share of the second.
struct Bracket {
  std::int64_t lower = 0;
  std::int64_t upper = 0;
  double share = 0;
};

/// Throws InputError if `coordinate` is more than half a spacing beyond the points, or a whole one at a pole.
Bracket bracket(const FileComponent& component, const Domain& domain, int axis, double coordinate);

}  // namespace isobit::flow
