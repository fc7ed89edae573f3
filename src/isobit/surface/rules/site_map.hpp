#pragma once

#include "isobit/arithmetic/host_device.hpp"
#include "isobit/surface/model/lattice.hpp"

namespace isobit::surface {

/// How places become offsets in memory. Along an axis that wraps, they depend on how near a cell is to either
/// end. The tables then have a variant of each process for each such class of cells, so that wrapping costs
/// a trial nothing.
struct SiteMap {
  struct Wrap {
    int period = 0;  ///< 0 if the axis does not wrap
    int reach = 0;
    /// How many cells in the middle have the class of the one before.
    int alike = 0;
    /// How far apart the variants of a process are for one class and the next.
    int step = 0;
  };

  Cell strides{};
  Wrap wraps[3];
  int variants = 1;

  static int classes(int period, int reach) { return period < 2 * reach + 1 ? period : 2 * reach + 1; }

  void add_wrap(int axis, int period, int reach, int processes) {
    wraps[axis] = {period, reach, period - classes(period, reach), variants * processes};
    variants *= classes(period, reach);
  }

  /// What is added to the number of a process that is tried at a cell.
  template <int kAxes = 3>
  ISOBIT_INLINE int variant_at(const Cell& cell) const {
    int variant = 0;
    for (int axis = 0; axis < kAxes; ++axis) {
      const int inward = cell[axis] < wraps[axis].reach ? 0 : cell[axis] - wraps[axis].reach;
      variant += (cell[axis] - (inward < wraps[axis].alike ? inward : wraps[axis].alike)) * wraps[axis].step;
    }
    return variant;
  }

  /// As the process or variant numbered `variant` sees it.
  int offset_of(const Place& place, int variant) const {
    int offset = place.site;
    for (int axis = 0; axis < 3; ++axis) {
      int distance = place.cell[axis];
      if (const auto& [period, reach, alike, step] = wraps[axis]; period > 0) {
        const int kind = variant / step % (period - alike);
        const int from = kind > reach ? kind + alike : kind;
        distance = (from + distance + period) % period - from;
      }
      offset += distance * strides[axis];
    }
    return offset;
  }
};

}  // namespace isobit::surface
