#pragma once

#include <cstdint>

#include "isobit/reactor/solve/pack.hpp"

namespace isobit::reactor {

/// A weighted sum of a field's last states.
struct Blend {
  const double* states[3];
  double weights[3];

  ISOBIT_INLINE double operator[](std::int64_t index) const {
    return weights[0] * states[0][index] + weights[1] * states[1][index] + weights[2] * states[2][index];
  }
};

/// Stores a blend, and at least `least` times the newest state unless `least` is negative.
struct StoreBlend {
  Blend blend;
  double* values;
  std::int64_t layer_size;
  double least;

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    const std::int64_t index = layer * layer_size + i;
    const double value = blend[index];
    const double bound = least < 0 ? value : least * blend.states[0][index];
    values[index] = value < bound ? bound : value;
  }
};

}  // namespace isobit::reactor
