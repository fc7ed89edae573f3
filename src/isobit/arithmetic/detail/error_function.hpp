#pragma once

#include "isobit/arithmetic/detail/evaluate.hpp"
#include "isobit/arithmetic/generated/error_function.hpp"

namespace isobit::detail {

/// The mean of exp(u s - v s^2) over 0 < s < 1, less 1. The term in u^i v^m is (-1)^m / (i! m! (i + 2m + 1)).
ISOBIT_INLINE double gaussian_mean_rest(double u, double v) {
  const double v0 =
      horner(u, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880);
  const double v1 = horner(u, 1. / 3, 1. / 4, 1. / 10, 1. / 36, 1. / 168, 1. / 960, 1. / 6480);
  const double v2 = horner(u, 1. / 10, 1. / 12, 1. / 28, 1. / 96, 1. / 432);
  const double v3 = horner(u, 1. / 42, 1. / 48, 1. / 108);
  return horner(-v, mul(u, v0), v1, v2, v3, 1. / 216);
}

struct Erf {
  /// Integrates from the nearest multiple of 1/32, for 0 <= x <= 6.
  static ISOBIT_INLINE Pair of_positive(double x) {
    const double shifted = fma(x, 32, kRounder);
    const double c = mul(shifted - kRounder, 0x1p-5);
    const double r = x - c;
    Pair base = entry(erf_table(), bits(shifted) & 255);
    Pair slope = entry(erf_slopes(), bits(shifted) & 255);
    Pair linear = ordered_fma(slope.hi, r, base.hi);
    const double rest = gaussian_mean_rest(mul(c + c, -r), mul(r, r));
    return {linear.hi, fma(r, fma(slope.hi, rest, slope.lo), linear.lo + base.lo)};
  }
  static ISOBIT_INLINE Attempt usual(double x) {
    const double size = choose(magnitude(x) < 6, magnitude(x), 6);
    return {with_sign(rounded(of_positive(size)), x), magnitude(x) >= 0x1p-900};
  }
  static ISOBIT_RARE double rare(double x) {
    if (is_nan(x)) return not_a_number();
    if (x == 0) return x;
    Pair linear = product(entry(erf_slopes(), 0), {mul(magnitude(x), 0x1p1000), 0});
    return with_sign(scaled(linear, -1000), x);
  }
};

}  // namespace isobit::detail
