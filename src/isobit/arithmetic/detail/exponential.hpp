#pragma once

#include "isobit/arithmetic/detail/evaluate.hpp"
#include "isobit/arithmetic/generated/exponential.hpp"

namespace isobit::detail {

/// An argument of exp as n ln(2)/128 + hi + lo (Tang 1989), with n in the low bits of `steps`.
struct ExpArgument {
  std::uint64_t steps;
  double hi, lo;

  /// The whole part of n/128.
  ISOBIT_INLINE int exponent() const { return static_cast<std::int32_t>(steps) >> 7; }
  /// The argument of a result that is smaller by 2^shift.
  ISOBIT_INLINE ExpArgument lowered(int shift) const {
    return {steps - (static_cast<std::uint64_t>(shift) << 7), hi, lo};
  }
  /// 2^(n/128) as hi (1 + lo); it must be a normal number.
  ISOBIT_INLINE Pair power() const {
    Pair fraction = entry(exp_table(), steps & 127);
    return {from_bits(bits(fraction.hi) + (steps >> 7 << 52)), fraction.lo};
  }
};

ISOBIT_INLINE ExpArgument reduce_exp(double x, double x_lo = 0) {
  const double shifted = fma(x, stored<kExpStepsPerUnit>(), kRounder);
  const double n = shifted - kRounder;
  return {bits(shifted), fma(n, -stored<kExpStepHi>(), x), fma(n, -stored<kExpStepLo>(), x_lo)};
}

/// The exponential, rounded from 61 bits.
ISOBIT_INLINE double exp_rounded(const ExpArgument& x) {
  Pair power = x.power();
  const double r = x.hi + x.lo;
  return fma(power.hi, x.hi + fma(mul(r, r), exp_rest(r), power.lo + x.lo), power.hi);
}

/// The exponential to 69 bits, and closer still near 1, so that 1 can be subtracted. Normalised.
ISOBIT_INLINE Pair exp_pair(const ExpArgument& x) {
  Pair power = x.power();
  const double r = x.hi + x.lo;
  const double rest = fma(mul(r, r), expm1_rest(r), fma(power.lo, r, power.lo + x.lo));
  Pair linear = ordered_fma(power.hi, x.hi, power.hi);
  return ordered_sum(linear.hi, fma(power.hi, rest, linear.lo));
}

/// The exponential where it may overflow or be subnormal.
ISOBIT_INLINE double exp_extreme(const ExpArgument& x) {
  return scaled(exp_pair(x.lowered(x.exponent())), x.exponent());
}

/// The exponential of a NaN, or of a number so large that only its sign matters.
ISOBIT_INLINE double exp_limit(double x) {
  if (is_nan(x)) return not_a_number();
  return x > 0 ? infinity() : 0;
}

struct Exp {
  static ISOBIT_INLINE Attempt usual(double x) { return {exp_rounded(reduce_exp(x)), magnitude(x) < 708}; }
  static ISOBIT_RARE double rare(double x) {
    return magnitude(x) < 750 ? exp_extreme(reduce_exp(x)) : exp_limit(x);
  }
};

struct Exp2 {
  static ISOBIT_INLINE ExpArgument reduce(double x) {
    const double shifted = fma(x, 128, kRounder);
    const double r = fma(shifted - kRounder, -0x1p-7, x);
    return {bits(shifted), mul(r, stored<kLn2Hi>()), mul(r, stored<kLn2Lo>())};
  }
  static ISOBIT_INLINE Attempt usual(double x) { return {exp_rounded(reduce(x)), magnitude(x) < 1021}; }
  static ISOBIT_RARE double rare(double x) {
    return magnitude(x) < 1080 ? exp_extreme(reduce(x)) : exp_limit(x);
  }
};

struct Expm1 {
  static ISOBIT_INLINE Attempt usual(double x) {
    Pair e = exp_pair(reduce_exp(x));
    Pair less_one = two_sum(e.hi, -1);
    return {less_one.hi + (less_one.lo + e.lo), within(magnitude(x), 0x1p-40, 512)};
  }
  static ISOBIT_RARE double rare(double x) {
    if (magnitude(x) < 1) return with_sign(fma(mul(x, 0.5), x, x), x);
    return x < 0 ? -1 : evaluate_inline<Exp>(x);
  }
};

}  // namespace isobit::detail
