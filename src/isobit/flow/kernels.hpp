#pragma once

#include <array>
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

/// Two points of a file's axis, as offsets into a level, and the share of the second.
struct Tap {
  std::int64_t lower = 0;
  std::int64_t upper = 0;
  double share = 0;
};

/// Interpolates a level of a file onto faces, and counts those that touch a gap, which become NaN.
struct Resample {
  const double* level;
  std::array<const Tap*, 3> taps;
  const double* row_factors;
  Extent faces;
  std::int64_t counted;  ///< the faces after so many are another slab's
  double* velocity;

  template <int kAxis>
  ISOBIT_INLINE double along(const std::array<int, 3>& face, std::int64_t offset) const {
    if constexpr (kAxis < 0) {
      return level[offset];
    } else {
      const Tap tap = taps[kAxis][face[kAxis]];
      const double lower = along<kAxis - 1>(face, offset + tap.lower);
      return tap.share == 0 ? lower
                            : lower + tap.share * (along<kAxis - 1>(face, offset + tap.upper) - lower);
    }
  }

  ISOBIT_INLINE std::int64_t operator()(int i, int j, int k) const {
    const double value = along<2>({i, j, k}, 0) * row_factors[j];
    velocity[faces.index(i, j, k)] = value;
    return std::isnan(value) && faces.index(i, j, k) < counted ? 1 : 0;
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
