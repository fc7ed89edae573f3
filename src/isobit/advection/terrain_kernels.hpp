#pragma once

#include "isobit/advection/terrain.hpp"

namespace isobit::advection {

/// Sets each cell's kind, and counts those that are not fluid. A NaN in `solid` spoils the count.
struct Classify {
  Extent cells;
  const double* solid;       ///< not 0 in a solid cell; may be null
  const std::uint8_t* gaps;  ///< of the flow; may be null
  CellKind gap_kind;
  CellKind* kinds;

  ISOBIT_INLINE double operator()(int i, int j, int k) const {
    const std::int64_t index = cells.index(i, j, k);
    CellKind kind = gaps != nullptr && gaps[index] != 0 ? gap_kind : CellKind::kFluid;
    if (solid != nullptr && std::isnan(solid[index])) return NAN;
    if (solid != nullptr && solid[index] != 0) kind = CellKind::kSolid;
    kinds[index] = kind;
    return kind == CellKind::kFluid ? 0 : 1;
  }
};

/// Writes out a blend, and finds its largest size at the faces of fluid cells. The layers next to the slab
/// must be in the halos of the cells' kinds.
struct CopyBlend {
  Cells cells;
  Extent faces;
  int axis;
  flow::Blend blend;
  double* values;

  ISOBIT_INLINE Largest operator()(int i, int j, int k) const {
    const std::int64_t face = faces.index(i, j, k);
    const double value = blend[face];
    values[face] = value;
    const bool counts = cells.is_fluid(face) || cells.is_fluid(face - flow::stride_along(cells.extent, axis));
    return {counts ? std::fabs(value) : 0};
  }
};

/// Finds the Reach of each face of one line.
struct MeasureReach {
  Lines lines;
  Reach* reach;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const Line line(lines, i, j, k);
    const std::int64_t stride = lines.stride;
    const auto after = [&](int run, int cell) {
      if (lines.kinds[line.cells + cell * stride] != CellKind::kFluid) return 0;
      return run == Reach::kEndless ? run : run + 1;
    };
    int below = lines.wraps ? Reach::kEndless : 0;
    int above = below;
    // On a periodic line, a first lap finds the runs that cross the seam.
    for (int lap = lines.wraps ? 0 : 1; lap < 2; ++lap) {
      for (int face = 0; face <= lines.count; ++face) {
        reach[line.faces + face * stride].below = below;
        reach[line.faces + (lines.count - face) * stride].above = above;
        if (face == lines.count) break;
        below = after(below, face);
        above = after(above, lines.count - face - 1);
      }
    }
  }
};

}  // namespace isobit::advection
