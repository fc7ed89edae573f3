#pragma once

#include <cstdint>

#include "isobit/reactor/solve/pack.hpp"

namespace isobit::reactor {

/// Fluxes never fall below this, so that they can be divided by. Their mean is near 1 while they are solved
/// for.
inline constexpr double kLeastFlux = 1e-100;

struct RowShape {
  int groups = 0;
  int sides = 0;
  /// The fastest group that gains from a slower one, or `groups`.
  int first_thermal = 0;

  ISOBIT_HD constexpr int thermal() const { return groups - first_thermal; }
  ISOBIT_HD constexpr std::int64_t size() const {
    return (groups * (groups + 5 + sides) + 2 + thermal() * thermal() + 1) / 2 * 2;
  }
};

/// The balance of one cell, in neutrons a second for a unit flux x. On every level, for each group g,
///
///     block(g)[g] x[g] = sum over sides of inflow(side)[g] neighbour[g] + sum over h != g of block(h)[g]
///     x[h]
///                        + lambda spectrum[g] (production . x) + source[g].
///
/// No coefficient is negative, which keeps fluxes positive.
template <int N>
struct Row {
  double* data;
  RowShape shape;

  ISOBIT_INLINE int groups() const { return N == 0 ? shape.groups : N; }
  ISOBIT_INLINE double* block(int from) const { return data + from * groups(); }
  ISOBIT_INLINE double* production() const { return block(groups()); }
  ISOBIT_INLINE double* spectrum() const { return block(groups() + 1); }
  ISOBIT_INLINE double* source() const { return block(groups() + 2); }
  /// Of the groups from `g` on.
  ISOBIT_INLINE Pack<N> diagonal(int g) const {
    Pack<N> values{};
    for (int lane = 0; lane < Pack<N>::kSize; ++lane) values.set(lane, block(g + lane)[g + lane]);
    return values;
  }
  ISOBIT_INLINE void set_diagonal(int g, const Pack<N>& values) const {
    for (int lane = 0; lane < Pack<N>::kSize; ++lane) block(g + lane)[g + lane] = values[lane];
  }
  ISOBIT_INLINE double* inflow(int side) const { return block(groups() + 5 + side) + 2; }

  // What `factor` derives from the above.
  ISOBIT_INLINE double* inverse_pivots() const { return block(groups() + 3); }
  /// The flux that one fission neutron makes in its own cell, and the next generation that it makes there.
  ISOBIT_INLINE double* response() const { return block(groups() + 4); }
  ISOBIT_INLINE double& gain() const { return *block(groups() + 5); }
  /// The LU factors of the groups that scatter both ways, with the signs of `block`, indexed like it.
  ISOBIT_INLINE double* factors(int from) const {
    return inflow(shape.sides) + (from - shape.first_thermal) * shape.thermal() - shape.first_thermal;
  }

  ISOBIT_INLINE void factor() const {
    const int thermal = shape.first_thermal;
    for (int from = thermal; from < groups(); ++from) {
      for (int to = thermal; to < groups(); ++to)
        factors(from)[to] = from == to ? -block(from)[to] : block(from)[to];
    }
    for (int g = 0; g < groups(); ++g) {
      const double inverse = inverse_pivots()[g] = 1 / (g < thermal ? block(g)[g] : -factors(g)[g]);
      if (g < thermal) continue;
      for (int from = g + 1; from < groups(); ++from) {
        const double share = factors(from)[g] * inverse;
        for (int to = g + 1; to < groups(); ++to) factors(from)[to] += factors(g)[to] * share;
      }
    }
    Work<N> flux(response());
    for (int g = 0; g < groups(); g += Pack<N>::kSize) flux.set(g, Pack<N>::load(spectrum() + g));
    solve(flux);
    gain() = dot(production(), flux, groups());
    flux.finish();
  }

  /// Turns the neutrons that enter each group into the cell's flux, with scattering and without fission.
  ISOBIT_INLINE void solve(Work<N>& values) const {
    if constexpr (N > 4) {
      ISOBIT_UNROLLED
      for (int g = 0; g < N; ++g) scatter_down(g, values);
      if (shape.first_thermal == N) return;
      ISOBIT_UNROLLED
      for (int g = N - 1; g > 0; --g) scatter_up(g, values);
    } else {
      for (int g = 0; g < groups(); ++g) scatter_down(g, values);
      if (shape.first_thermal == groups()) return;
      for (int g = groups() - 1; g > 0; --g) scatter_up(g, values);
    }
  }

  ISOBIT_INLINE void scatter_down(int g, Work<N>& values) const {
    const double flux = values[g] * inverse_pivots()[g];
    values.set(g, flux);
    const double* shares = g < shape.first_thermal ? block(g) : factors(g);
    for (int to = g + 1; to < groups(); ++to) values.set(to, values[to] + shares[to] * flux);
  }

  ISOBIT_INLINE void scatter_up(int g, Work<N>& values) const {
    const int thermal = shape.first_thermal;
    const double flux = values[g];
    for (int to = N == 0 ? thermal : 0; to < g; ++to) {
      if (N == 0 || to >= thermal) values.set(to, values[to] + inverse_pivots()[to] * factors(g)[to] * flux);
    }
  }
};

}  // namespace isobit::reactor
