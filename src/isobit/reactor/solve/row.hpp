#pragma once

#include <cstdint>

#include "isobit/reactor/solve/team.hpp"

namespace isobit::reactor {

/// Fluxes never fall below this, so that they can be divided by. Their mean is near 1 while they are solved
/// for.
inline constexpr double kLeastFlux = 1e-100;

struct RowShape {
  /// The arrays by group that lie between a row's block and its inflows.
  static constexpr int kVectors = 5;

  int groups = 0;
  int sides = 0;
  /// The fastest group that gains from a slower one, or `groups`.
  int first_thermal = 0;

  ISOBIT_HD constexpr int thermal() const { return groups - first_thermal; }
  ISOBIT_HD constexpr std::int64_t size() const {
    return (groups * (groups + kVectors + sides) + thermal() * thermal() + 1) / 2 * 2;
  }
};

/// The balance of one cell, in neutrons a second for a unit flux x. On every level, for each group g,
///
///     block(g)[g] x[g] = sum over sides of inflow(side)[g] neighbour[g]
///                        + sum over h != g of block(h)[g] x[h]
///                        + lambda spectrum[g] (production . x) + source[g].
///
/// No coefficient is negative, which keeps fluxes positive.
template <int N>
struct Row : Team<N> {
  double* data;
  int sides;
  int first_thermal;

  ISOBIT_INLINE Row(double* values, const RowShape& shape)
      : Team<N>{shape.groups}, data(values), sides(shape.sides), first_thermal(shape.first_thermal) {}

  using Team<N>::groups;
  using Team<N>::each;
  using Team<N>::sync;

  ISOBIT_INLINE double* block(int from) const { return data + from * groups(); }
  ISOBIT_INLINE double* production() const { return block(groups()); }
  ISOBIT_INLINE double* spectrum() const { return block(groups() + 1); }
  ISOBIT_INLINE double* source() const { return block(groups() + 2); }
  ISOBIT_INLINE double* inflow(int side) const { return block(groups() + RowShape::kVectors + side); }
  template <class G>
  ISOBIT_INLINE typename G::Values diagonal(G g) const {
    return G::Values::from([&](int lane) { return block(g.first + lane)[g.first + lane]; });
  }
  template <class G>
  ISOBIT_INLINE void set_diagonal(G g, const typename G::Values& values) const {
    unrolled<G::kSize>([&](int lane) { block(g.first + lane)[g.first + lane] = values[lane]; });
  }
  ISOBIT_INLINE double births(const double* flux) const {
    return this->total([&](auto g) { return g.of(production()) * g.of(flux); });
  }
  /// Like `each`, but it may leave out groups that `from` cannot scatter into.
  template <class Action>
  ISOBIT_INLINE void each_target(int from, const Action& action) const {
    if constexpr (N == 0) {
      each((from < first_thermal ? from : first_thermal) / 4 * 4, groups(), action);
    } else {
      each(action);
    }
  }

  /// Takes the block, the production, the spectrum and the source of another row.
  ISOBIT_INLINE void copy_reactions(const Row& other) const {
    for (int part = 0; part < groups() + 3; ++part)
      each([&](auto g) { g.set(block(part), g.of(other.block(part))); });
  }

  // What `factor` derives from the above.
  ISOBIT_INLINE double* inverse_pivots() const { return block(groups() + 3); }
  /// The flux that one fission neutron makes in its own cell, and the next generation that it makes there.
  ISOBIT_INLINE double* response() const { return block(groups() + 4); }
  ISOBIT_INLINE double gain() const { return births(response()); }
  /// The LU factors of the groups that scatter both ways, with the signs of `block`, indexed like it.
  ISOBIT_INLINE double* factors(int from) const {
    return inflow(sides) + (from - first_thermal) * (groups() - first_thermal) - first_thermal;
  }

  ISOBIT_INLINE void factor() const {
    sync();
    each([&](auto g) { set_losses(g, diagonal(g)); });
    factor_after_losses();
  }
  /// The two parts of `factor`, for a kernel that has the diagonal at hand.
  template <class G>
  ISOBIT_INLINE void set_losses(G g, const typename G::Values& diagonal) const {
    set_diagonal(g, diagonal);
    g.set(inverse_pivots(), g.all(1) / diagonal);
  }
  ISOBIT_INLINE void factor_after_losses() const {
    sync();
    if (first_thermal < groups()) factor_thermal();
    Work<N> flux(response());
    each([&](auto g) { flux.set(g, g.of(spectrum())); });
    solve(flux);
    flux.finish();
  }

  /// Turns the neutrons that enter each group into the cell's flux, with scattering and without fission.
  ISOBIT_INLINE void solve(Work<N>& values) const {
    sync();
    this->every([&](auto from) { scatter_down(from, values); });
    if (first_thermal == groups()) return;
    if constexpr (N == 0) {
      int end = groups();
      for (; end - 4 >= first_thermal; end -= 4) scatter_up(Groups<4>{end - 4}, values);
      for (; end > first_thermal; --end) scatter_up(Groups<1>{end - 1}, values);
    } else {
      scatter_up(Groups<N, true>{}, values);
    }
  }

 private:
  ISOBIT_INLINE void factor_thermal() const {
    for (int from = first_thermal; from < groups(); ++from)
      each(first_thermal, groups(), [&](auto to) { to.set(factors(from), to.of(block(from))); });
    sync();
    each(first_thermal, groups(), [&](auto g) {
      for (int own = g.first; own < g.first + g.kSize; ++own) factors(own)[own] = -factors(own)[own];
    });
    for (int g = first_thermal; g < groups(); ++g) {
      sync();
      const double inverse = 1 / -factors(g)[g];
      if (this->leads()) inverse_pivots()[g] = inverse;
      each(g + 1, groups(), [&](auto to) {
        const auto shares = to.of(factors(g));
        for (int from = g + 1; from < groups(); ++from)
          to.set(factors(from), to.of(factors(from)) + factors(from)[g] * inverse * shares);
      });
    }
  }

  ISOBIT_INLINE const double* downward(int from) const {
    return from < first_thermal ? block(from) : factors(from);
  }

  // Settles some groups among themselves, and then passes their neutrons on to all slower ones.
  template <class G>
  ISOBIT_INLINE void scatter_down(G from, Work<N>& values) const {
    double flux[G::kSize]{};
    const auto gains = values.get(from);
    unrolled<G::kSize>([&](int to) ISOBIT_INLINED {
      flux[to] = gains[to];
      unrolled<G::kSize>([&](int i) ISOBIT_INLINED {
        if (i < to) flux[to] += downward(from.first + i)[from.first + to] * flux[i];
      });
      flux[to] *= inverse_pivots()[from.first + to];
    });
    pass_on(
        from, flux, from.first + G::kSize, groups(), values,
        [&](auto to, int group) { return to.of(downward(group)); }, 0, 1);
  }

  template <class G>
  ISOBIT_INLINE void scatter_up(G from, Work<N>& values) const {
    const auto shares = [&](auto to, int group) { return to.of(inverse_pivots()) * to.of(factors(group)); };
    double flux[G::kSize]{};
    const auto before = values.get(from);
    unrolled<G::kSize>([&](int from_top) ISOBIT_INLINED {
      const int to = G::kSize - 1 - from_top;
      flux[to] = before[to];
      if (N != 0 && to < first_thermal) return;
      unrolled<G::kSize>([&](int above) ISOBIT_INLINED {
        const int i = G::kSize - 1 - above;
        if (i > to) flux[to] += shares(Groups<1>{from.first + to}, from.first + i)[0] * flux[i];
      });
    });
    pass_on(from, flux, first_thermal, from.first, values, shares, G::kSize - 1, -1);
  }

  // Keeps the settled `flux`, and adds its shares to the groups from `first` to `end`. Its lanes go in the
  // order in which they would be settled one by one.
  template <class G, class Shares>
  ISOBIT_INLINE void pass_on(G from, const double* flux, int first, int end, Work<N>& values,
                             const Shares& shares, int first_lane, int step) const {
    sync();
    if (this->leads()) values.set(from, G::Values::from([&](int lane) { return flux[lane]; }));
    if constexpr (N == 0) {
      each(first, end, [&](auto to) {
        auto sum = values.get(to);
        unrolled<G::kSize>([&](int i) ISOBIT_INLINED {
          const int lane = first_lane + i * step;
          sum += flux[lane] * shares(to, from.first + lane);
        });
        values.set(to, sum);
      });
    }
    sync();
  }
};

}  // namespace isobit::reactor
