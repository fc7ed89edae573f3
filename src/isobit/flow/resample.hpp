#pragma once

#include <array>
#include <cstdint>

#include "isobit/compute/device.hpp"
#include "isobit/compute/extent.hpp"

namespace isobit::flow {

/// Two points of a file's axis, as offsets into a level, and the share of the second.
struct Tap {
  std::int64_t lower = 0;
  std::int64_t upper = 0;
  double share = 0;

  /// Without a share, the upper value may be a gap.
  ISOBIT_INLINE double between(double at_lower, double at_upper) const {
    return share == 0 ? at_lower : at_lower + share * (at_upper - at_lower);
  }
};

/// Interpolates a level of a file onto faces, along x first. Those that touch a gap become NaN.
struct Resample {
  const double* level;
  std::array<const Tap*, 3> taps;
  const double* row_factors;
  Extent faces;
  double* velocity;

  template <int kAxis>
  ISOBIT_INLINE double along(const std::array<int, 3>& face, std::int64_t offset) const {
    if constexpr (kAxis < 0) {
      return level[offset];
    } else {
      const Tap& tap = taps[kAxis][face[kAxis]];
      const double lower = along<kAxis - 1>(face, offset + tap.lower);
      return tap.share == 0 ? lower : tap.between(lower, along<kAxis - 1>(face, offset + tap.upper));
    }
  }

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    velocity[faces.index(i, j, k)] = along<2>({i, j, k}, 0) * row_factors[j];
  }
};

void run(const Device& device, const Resample& resample);

}  // namespace isobit::flow
