#pragma once

#include <cmath>
#include <cstdint>

#include "isobit/flow/mesh.hpp"

namespace isobit::flow {

/// Velocities across faces, from a stream function at their two ends.
struct StreamDifference {
  const double* stream;  ///< at the corners of each layer
  Extent corners;
  Extent faces;
  int axis;
  const double* inverse_widths;  ///< of the faces, with the component's sign
  const double* row_factors;
  int first_row;  ///< a row at a pole has no width, and copies its neighbour
  int last_row;
  double* velocity;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const int row = j < first_row ? first_row : (j > last_row ? last_row : j);
    const std::int64_t corner = corners.index(i, row, k);
    const double difference = stream[corner + (axis == 0 ? corners.x : 1)] - stream[corner];
    velocity[faces.index(i, j, k)] = difference * inverse_widths[axis == 0 ? row : i] * row_factors[row];
  }
};

struct CountGaps {
  const double* velocity;
  Extent faces;

  ISOBIT_INLINE std::int64_t operator()(int i, int j, int k) const {
    return std::isnan(velocity[faces.index(i, j, k)]) ? 1 : 0;
  }
};

/// Marks the cells that have a face without a velocity.
struct MarkGaps {
  const double* velocity;
  Extent cells;
  int axis;
  std::uint8_t* gaps;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const Extent faces = faces_of(cells, axis);
    const std::int64_t face = faces.index(i, j, k);
    if (std::isnan(velocity[face] + velocity[face + stride_along(faces, axis)]))
      gaps[cells.index(i, j, k)] = 1;
  }
};

}  // namespace isobit::flow
