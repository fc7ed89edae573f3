#pragma once

#include <cstdint>

#include "isobit/reactor/solve/pack.hpp"

namespace isobit::reactor {

/// The importance of the neutrons that a cell's flux gives rise to.
struct WeighWithAdjoint {
  const double* flux;
  const double* adjoint;  ///< with the slowest group first
  int cells;
  int groups;
  const int* cell_kinds;
  const std::int64_t* layer_kinds;  ///< the first kind of each layer
  /// By kind of cell.
  const int* materials;
  const double* volumes;
  /// By material, three lists by group: a yield, its spectrum, and a yield that stays in its group.
  const double* table;

  ISOBIT_INLINE double operator()(int cell, int layer, int) const {
    const std::int64_t kind = layer_kinds[layer] + cell_kinds[cell];
    if (materials[kind] < 0) return 0;
    const double* lists = table + std::int64_t{3} * groups * materials[kind];
    const std::int64_t first = (std::int64_t{layer} * cells + cell) * groups;
    const double born = dot(lists, flux + first, groups);
    double sum = 0;
    for (int g = 0; g < groups; ++g)
      sum += adjoint[first + groups - 1 - g] *
             (lists[groups + g] * born + lists[2 * groups + g] * flux[first + g]);
    return volumes[kind] * sum;
  }
};

}  // namespace isobit::reactor
