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
      source[g] = level.source(row, cell, layer, g)[0] + births * row.spectrum()[g];
    for (int from = row.shape.first_thermal + 1; from < row.groups(); ++from) {
      for (int g = row.shape.first_thermal; g < from; ++g) source[g] += row.block(from)[g] * flux[from];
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

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    using P = Pack<N>;
    const int cell = stage.cell(i, layer);
    if (cell < 0) return;
    const Row<N> row = level.rows.at<N>(cell, layer);
    double* home = level.at<N>(cell, layer);
    Work<N> flux(home);
    for (int first = 0; first < row.groups(); first += P::kSize) {
      P gains = level.inflow(row, cell, layer, first);
      if (sources != nullptr) gains += P::load(sources + (home - level.flux) + first);
      flux.set(first, P::load(home + first));
      for (int lane = 0; lane < P::kSize; ++lane) {
        const int g = first + lane;
        double gain = gains[lane];
        for (int from = 0; from < g && sources != nullptr; ++from) gain += row.block(from)[g] * flux[from];
        const double inverse = g < row.shape.first_thermal ? row.inverse_pivots()[g] : 1 / row.block(g)[g];
        flux.set(g, flux[g] + factors[g] * (gain * inverse - flux[g]));
      }
    }
    flux.finish();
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
    return {flux * level.inflow(row, cell, layer, group)[0], flux * flux * row.block(group)[group]};
  }
};

struct Production {
  LevelView level;

  ISOBIT_INLINE double operator()(int cell, int layer, int) const {
    return dot(level.rows.at<0>(cell, layer).production(), level.at<0>(cell, layer), level.groups<0>());
  }
};

}  // namespace isobit::reactor
