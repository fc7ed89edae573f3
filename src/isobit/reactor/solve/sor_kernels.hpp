#pragma once

#include "isobit/reactor/solve/level_view.hpp"

namespace isobit::reactor {

/// What a cell gains from fission, upscatter and its source. That is held fixed through an outer iteration.
struct OuterSource {
  LevelView level;
  double* sources;
  double lambda;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    const Row<0> row = level.rows.at<0>(cell, layer);
    const double* flux = level.at<0>(cell, layer);
    double* source = sources + (flux - level.flux);
    const double births = lambda * dot(row.production(), flux, row.groups());
    for (int g = 0; g < row.groups(); ++g)
      source[g] = level.source(row, cell, layer, Groups<1>{g})[0] + births * row.spectrum()[g];
    for (int from = row.first_thermal + 1; from < row.groups(); ++from) {
      for (int g = row.first_thermal; g < from; ++g) source[g] += row.block(from)[g] * flux[from];
    }
  }
};

/// One stage of a sweep over all groups. With no sources, it relaxes each group's homogeneous equation alone.
template <int N>
struct OverRelax {
  LevelView level;
  Stage stage;
  const double* sources;
  const double* factors;  ///< by group

  /// A group needs all faster ones, so a team could not share the work.
  static constexpr bool kAlone = true;

  ISOBIT_INLINE void operator()(int i, int layer) const {
    const int cell = stage.cell(i, layer);
    if (cell < 0) return;
    const Row<N> row = level.rows.at<N>(cell, layer);
    double* home = level.at<N>(cell, layer);
    row.every([&](auto some) {
      auto gains = level.inflow(row, cell, layer, some);
      if (sources != nullptr) gains += some.of(sources + (home - level.flux));
      for (int from = 0; from < some.first && sources != nullptr; ++from)
        gains += home[from] * some.of(row.block(from));
      constexpr int kSize = decltype(some)::kSize;
      const auto before = some.of(home);
      double flux[kSize]{};
      unrolled<kSize>([&](int lane) ISOBIT_INLINED {
        const int g = some.first + lane;
        double gain = gains[lane];
        unrolled<kSize>([&](int from) ISOBIT_INLINED {
          if (from < lane && sources != nullptr) gain += row.block(some.first + from)[g] * flux[from];
        });
        const double inverse = g < row.first_thermal ? row.inverse_pivots()[g] : 1 / row.block(g)[g];
        flux[lane] = before[lane] + factors[g] * (gain * inverse - before[lane]);
      });
      some.set(home, decltype(gains)::from([&](int lane) { return flux[lane]; }));
    });
  }
};

struct Quotient {
  double above = 0;
  double below = 0;

  ISOBIT_INLINE friend Quotient operator+(const Quotient& a, const Quotient& b) {
    return {a.above + b.above, a.below + b.below};
  }
};

/// Rayleigh's quotient of one group's Jacobi iteration: a lower bound of its spectral radius.
struct JacobiQuotient {
  LevelView level;
  int group;

  ISOBIT_INLINE Quotient operator()(int cell, int layer, int) const {
    const Row<0> row = level.rows.at<0>(cell, layer);
    const double flux = level.at<0>(cell, layer)[group];
    return {flux * level.inflow(row, cell, layer, Groups<1>{group})[0],
            flux * flux * row.block(group)[group]};
  }
};

struct Production {
  LevelView level;

  ISOBIT_INLINE double operator()(int cell, int layer, int) const {
    return dot(level.rows.at<0>(cell, layer).production(), level.at<0>(cell, layer), level.groups<0>());
  }
};

}  // namespace isobit::reactor
