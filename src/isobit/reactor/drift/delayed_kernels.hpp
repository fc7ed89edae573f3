#pragma once

#include "isobit/reactor/drift/box.hpp"
#include "isobit/reactor/solve/level_view.hpp"

namespace isobit::reactor::drift {

struct Kind {
  int material;  ///< or -1
  double volume;
};

/// The fission constants of each cell of a slab.
struct FissionView {
  int groups;
  int families;
  int cells;  ///< in a plane
  const int* plane_kinds;
  const std::int64_t* layer_kinds;
  const Kind* kinds;
  /// For each material: nu_fission and the prompt spectrum by group, beta by family, and each family's
  /// spectrum times its decay constant.
  const double* constants;

  struct Cell {
    std::int64_t index;
    double volume;  ///< 0 outside the problem
    const double* nu_fission;
    const double* prompt;
    const double* beta;
    const double* emissions;
  };

  ISOBIT_INLINE Cell at(int cell, int layer) const {
    const Kind& kind = kinds[layer_kinds[layer] + plane_kinds[cell]];
    const bool outside = kind.material < 0;
    const double* first =
        constants + std::int64_t{outside ? 0 : kind.material} * (2 * groups + families + families * groups);
    const double* beta = first + groups + groups;
    return {std::int64_t{layer} * cells + cell,
            outside ? 0 : kind.volume,
            first,
            first + groups,
            beta,
            beta + families};
  }
  ISOBIT_INLINE double births(const Cell& cell, const double* flux, double lambda) const {
    return lambda * cell.volume * dot(cell.nu_fission, flux + cell.index * groups, groups);
  }
  ISOBIT_INLINE double emission(const Cell& cell, const double* precursors, int group) const {
    return dot(cell.emissions + std::int64_t{group} * families, precursors + cell.index * families, families);
  }
};

struct BearPrecursors {
  FissionView view;
  const double* flux;
  double lambda;
  double* sources;

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    const FissionView::Cell cell = view.at(i, layer);
    const double births = view.births(cell, flux, lambda);
    for (int family = 0; family < view.families; ++family)
      sources[cell.index * view.families + family] = cell.beta[family] * births;
  }
};

struct EmitNeutrons {
  FissionView view;
  const double* precursors;
  double* emission;

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    const FissionView::Cell cell = view.at(i, layer);
    for (int g = 0; g < view.groups; ++g)
      emission[cell.index * view.groups + g] = view.emission(cell, precursors, g);
  }
};

/// Leaves only prompt neutrons in rows of which each cell has its own.
template <int N>
struct KeepPrompt {
  FissionView view;
  RowTable rows;

  ISOBIT_INLINE void operator()(int i, int layer) const {
    const FissionView::Cell cell = view.at(i, layer);
    if (cell.volume == 0) return;
    const Row<N> row = rows.at<N>(i, layer);
    row.each([&](auto g) { g.set(row.spectrum(), g.of(cell.prompt)); });
    row.factor();
  }
};

/// Sums prompt and delayed neutrons, weighted with an adjoint flux.
struct WeighNeutrons {
  FissionView view;
  const double* flux;
  double lambda;
  const double* precursors;
  const double* adjoint;  ///< with its groups in reverse

  ISOBIT_INLINE Sums<2> operator()(int i, int layer, int) const {
    const FissionView::Cell cell = view.at(i, layer);
    const double births = view.births(cell, flux, lambda);
    Sums<2> sums;
    for (int g = 0; g < view.groups; ++g) {
      const double weight = adjoint[(cell.index + 1) * view.groups - 1 - g];
      sums[0] += weight * cell.prompt[g] * births;
      sums[1] += weight * view.emission(cell, precursors, g);
    }
    return sums;
  }
};

}  // namespace isobit::reactor::drift
