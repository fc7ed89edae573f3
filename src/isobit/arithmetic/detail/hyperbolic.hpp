#pragma once

#include "isobit/arithmetic/detail/exponential.hpp"

namespace isobit::detail {

/// (exp(x) + sign exp(-x)) / 2 for 0 <= x < 512.
ISOBIT_INLINE double exp_mean(double x, double sign) {
  Pair rising = exp_pair(reduce_exp(x).lowered(1));
  const double inverse = reciprocal(rising.hi);
  const double falling = mul(inverse, mul(sign, 0.25));
  const double excess = fma(inverse, rising.lo, fma(inverse, rising.hi, -1));
  Pair sum = ordered_sum(rising.hi, falling);
  return sum.hi + (sum.lo + fma(-excess, falling, rising.lo));
}

/// exp(|x|) / 2 for large |x|.
ISOBIT_INLINE double half_exp(double x) {
  const double size = magnitude(x);
  return size < 750 ? exp_extreme(reduce_exp(size).lowered(1)) : exp_limit(size);
}

struct Sinh {
  static ISOBIT_INLINE Attempt usual(double x) {
    return {with_sign(exp_mean(magnitude(x), -1), x), within(magnitude(x), 0x1p-30, 512)};
  }
  static ISOBIT_RARE double rare(double x) {
    if (is_nan(x)) return not_a_number();
    return magnitude(x) < 1 ? x : with_sign(half_exp(x), x);
  }
};

struct Cosh {
  static ISOBIT_INLINE Attempt usual(double x) { return {exp_mean(magnitude(x), 1), magnitude(x) < 512}; }
  static ISOBIT_RARE double rare(double x) { return half_exp(x); }
};

struct Tanh {
  static ISOBIT_INLINE Attempt usual(double x) {
    const double size = choose(magnitude(x) < 20, magnitude(x), 20);
    Pair e = exp_pair(reduce_exp(size + size));
    Pair above = ordered_sum(e.hi, -1);
    Pair below = ordered_sum(e.hi, 1);
    Pair ratio = quotient({above.hi, above.lo + e.lo}, {below.hi, below.lo + e.lo});
    return {with_sign(rounded(ratio), x), magnitude(x) >= 0x1p-30};
  }
  static ISOBIT_RARE double rare(double x) { return is_nan(x) ? not_a_number() : x; }
};

}  // namespace isobit::detail
