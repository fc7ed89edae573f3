#pragma once

#include "isobit/arithmetic/detail/exponential.hpp"
#include "isobit/arithmetic/detail/logarithm.hpp"

namespace isobit::detail {

/// y log(x) to 69 bits: the exponential magnifies its error up to 745 times.
ISOBIT_INLINE Pair times_log(double y, const LogArgument& x) {
  Pair linear = ordered_sum(x.base.hi, x.r);
  Pair quadratic = ordered_fma(mul(x.r, -0.5), x.r, linear.hi);
  const double cube = mul(mul(x.r, x.r), x.r);
  Pair log = ordered_sum(quadratic.hi, fma(cube, log_cubic_rest(x.r), x.base.lo + linear.lo + quadratic.lo));
  Pair p = two_product(y, log.hi);
  return {p.hi, fma(y, log.lo, p.lo)};
}

struct Parity {
  bool whole;
  std::uint64_t odd_as_sign;
};

/// Right for |y| < 2^52; a larger y is not seen as whole.
ISOBIT_INLINE Parity parity_if_small(double y) {
  const double shifted = magnitude(y) + 0x1p52;
  return {all(shifted - 0x1p52 == magnitude(y), magnitude(y) < 0x1p52), bits(shifted) << 63};
}

ISOBIT_INLINE Parity parity(double y) {
  if (magnitude(y) >= 0x1p52) return {true, magnitude(y) < 0x1p53 ? bits(y) << 63 : 0};
  Parity small = parity_if_small(y);
  return {small.whole, small.whole ? small.odd_as_sign : 0};
}

struct Pow {
  static ISOBIT_INLINE Attempt usual(double x, double y) {
    Pair exponent = times_log(y, reduce_log(binade(magnitude(x))));
    const double size = exp_rounded(reduce_exp(exponent.hi, exponent.lo));
    Parity of_y = parity_if_small(y);
    return {flipped(size, bits(x) & of_y.odd_as_sign),
            all(is_positive_normal(magnitude(x)), magnitude(exponent.hi) < 708, !all(x < 0, !of_y.whole))};
  }

  static ISOBIT_RARE double rare(double x, double y) {
    if (y == 0 || x == 1) return 1;
    if (is_nan(x) || is_nan(y)) return not_a_number();
    Parity of_y = parity(y);
    if (x < 0 && x > -infinity() && !of_y.whole) return not_a_number();
    return flipped(of_positive(magnitude(x), y), bits(x) & of_y.odd_as_sign);
  }

 private:
  static ISOBIT_INLINE double of_positive(double x, double y) {
    if (x == 1) return 1;
    if (x == 0 || x == infinity()) return exp_limit(x == 0 ? -y : y);
    Pair exponent = times_log(y, x < 0x1p-1022 ? reduce_subnormal_log(x) : reduce_log(binade(x)));
    if (magnitude(exponent.hi) >= 750) return exp_limit(exponent.hi);
    ExpArgument reduced = reduce_exp(exponent.hi, exponent.lo);
    // A negative x gets the same magnitude here as its positive twin does above.
    return magnitude(exponent.hi) < 708 ? exp_rounded(reduced) : exp_extreme(reduced);
  }
};

}  // namespace isobit::detail
