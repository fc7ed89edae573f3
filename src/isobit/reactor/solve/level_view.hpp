#pragma once

#include <cstdint>

#include "isobit/reactor/solve/row.hpp"

namespace isobit::reactor {

/// Rows, of which cells that are alike may share one.
struct RowTable {
  double* data;
  RowShape shape;
  int row_size;
  const int* cell_rows;            ///< by cell of the plane
  const std::int64_t* layer_rows;  ///< by layer, from -1

  ISOBIT_INLINE std::int64_t index(int cell, int layer) const { return layer_rows[layer] + cell_rows[cell]; }
  template <int N>
  ISOBIT_INLINE Row<N> row(std::int64_t index) const {
    return {data + index * row_size, shape};
  }
  template <int N>
  ISOBIT_INLINE Row<N> at(int cell, int layer) const {
    return row<N>(index(cell, layer));
  }
};

/// The cell across a side, and its side that touches.
struct Across {
  int cell;
  int layer;
  int side;
};

/// A level as kernels see it. A side with no neighbour leads back to its own cell, or into a halo, and has no
/// inflow.
struct LevelView {
  RowTable rows;
  double* flux;  ///< [layer][cell][group]
  int cells;     ///< in a plane
  int rise;      ///< 1, or 0 if the grid has one layer
  const int* neighbours;
  const std::uint8_t* backs;
  const double* emission;  ///< laid out like the flux, or null

  ISOBIT_INLINE int sides() const { return rows.shape.sides; }
  template <int N>
  ISOBIT_INLINE int groups() const {
    return N == 0 ? rows.shape.groups : N;
  }
  ISOBIT_INLINE std::int64_t index(int cell, int layer) const { return std::int64_t{layer} * cells + cell; }
  template <int N>
  ISOBIT_INLINE double* at(int cell, int layer) const {
    return flux + index(cell, layer) * groups<N>();
  }

  /// The row's source and the cell's own.
  template <int N, class G>
  ISOBIT_INLINE typename G::Values source(const Row<N>& row, int cell, int layer, G g) const {
    const auto shared = g.of(row.source());
    return emission == nullptr ? shared : shared + g.of(emission + index(cell, layer) * groups<N>());
  }

  ISOBIT_INLINE Across across(int cell, int layer, int side) const {
    if (side < 2) return {cell, layer + (2 * side - 1) * rise, side ^ 1};
    const std::int64_t link = std::int64_t{cell} * (sides() - 2) + side - 2;
    return {neighbours[link], layer, backs[link]};
  }

  /// What flows into a cell from all its neighbours.
  template <int N, class G>
  ISOBIT_INLINE typename G::Values inflow(const Row<N>& row, int cell, int layer, G g) const {
    auto sum = g.of(row.inflow(0)) * g.of(at<N>(cell, layer - rise)) +
               g.of(row.inflow(1)) * g.of(at<N>(cell, layer + rise));
    const int count = sides() - 2;
    const int* others = neighbours + std::int64_t{cell} * count;
    const double* plane = at<N>(0, layer);
    const auto add = [&](int side) {
      sum += g.of(row.inflow(2 + side)) * g.of(plane + std::int64_t{others[side]} * groups<N>());
    };
    if (count == 4) {
      for (int side = 0; side < 4; ++side) add(side);
    } else if (count == 2) {
      for (int side = 0; side < 2; ++side) add(side);
    } else {
      for (int side = 0; side < count; ++side) add(side);
    }
    return sum;
  }
};

/// Cells of which no two touch: one colour of the even layers, and its partner of the odd ones.
struct Stage {
  int first[2];
  int count[2];

  ISOBIT_HD int widest() const { return count[0] > count[1] ? count[0] : count[1]; }
  /// The cell of item i in a layer, or -1.
  ISOBIT_INLINE int cell(int i, int layer) const {
    const bool odd = (layer & 1) != 0;
    return i < (odd ? count[1] : count[0]) ? (odd ? first[1] : first[0]) + i : -1;
  }
};

}  // namespace isobit::reactor
