#pragma once

#include <cstdint>

#include "isobit/reactor/solve/row.hpp"

namespace isobit::reactor {

struct Fill {
  double* values;
  std::int64_t layer_size;
  double value;

  ISOBIT_INLINE void operator()(int i, int layer, int) const { values[layer * layer_size + i] = value; }
};

/// Scales the flux. Over-relaxation can overshoot a flux that is still far off, so none is left negative.
struct Rescale {
  double* values;
  std::int64_t layer_size;
  double factor;

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    double& value = values[layer * layer_size + i];
    value = (value < 0 ? -value : value) * factor;
    value = value < kLeastFlux ? kLeastFlux : value;
  }
};

/// Copies each cell's values from a cell of another field.
struct CarryOver {
  const double* from;
  double* to;
  std::int64_t from_layer_size;
  std::int64_t to_layer_size;
  int per_cell;
  const int* cells;
  const int* layers;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    const double* source = from + layers[layer] * from_layer_size + std::int64_t{cells[cell]} * per_cell;
    double* target = to + layer * to_layer_size + std::int64_t{cell} * per_cell;
    for (int i = 0; i < per_cell; ++i) target[i] = source[i];
  }
};

/// Adds up the flux of each group over a few cells of one layer.
struct SumPatch {
  const double* flux;
  std::int64_t layer_size;
  int groups;
  const int* starts;
  const int* cells;
  int patches;
  double* sums;

  ISOBIT_INLINE void operator()(int patch, int layer, int) const {
    for (int g = 0; g < groups; ++g) {
      const double* values = flux + layer * layer_size + g;
      double sum = 0;
      for (int i = starts[patch]; i < starts[patch + 1]; ++i) sum += values[std::int64_t{cells[i]} * groups];
      sums[(std::int64_t{layer} * patches + patch) * groups + g] = sum;
    }
  }
};

}  // namespace isobit::reactor
