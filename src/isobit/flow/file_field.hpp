#pragma once

#include <memory>

#include "isobit/compute/buffer.hpp"
#include "isobit/flow/time_field.hpp"
#include "isobit/flow/velocity.hpp"
#include "isobit/formula/grid_formula.hpp"

namespace isobit::flow {

/// A file's component at the faces `points`, with each row times its factor. It looks through the levels
/// from time 0 to `end` at once, and marks the cells without data in `gaps`, which it makes if need be.
/// `slab_axis` is that of the mesh.
std::unique_ptr<TimeField> file_field(const Device& device, const Velocity& velocity, int axis,
                                      const GridPoints& points, int slab_axis,
                                      const std::vector<double>& row_factors, double end,
                                      Buffer<std::uint8_t>& gaps);

}  // namespace isobit::flow
