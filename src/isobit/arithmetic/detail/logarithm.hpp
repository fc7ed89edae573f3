#pragma once

#include "isobit/arithmetic/detail/evaluate.hpp"
#include "isobit/arithmetic/generated/logarithm.hpp"

namespace isobit::detail {

/// A positive normal number as z 2^exponent, with z between 0.709 and 1.418.
struct Binade {
  double z, exponent;
  std::uint64_t interval;       ///< Which of 128 holds z; 1 lies inside one of them, not at an end.
  std::uint64_t exponent_bits;  ///< What the exponent adds to the bits of z.
};

ISOBIT_INLINE Binade binade(double x) {
  const std::uint64_t offset = bits(x) - 0x3FE6B00000000000;
  const std::uint64_t exponent_bits = offset & ~kFractionBits;
  // Converts the exponent without the 64-bit shift and conversion that AVX2 lacks.
  const double exponent = from_bits((offset >> 52) ^ bits(0x1p52 + 2048)) - (0x1p52 + 2048);
  return {from_bits(bits(x) - exponent_bits), exponent, (offset >> 45) & 127, exponent_bits};
}

/// A logarithm as base + log(1 + r), with r exact and small (Tang 1990).
struct LogArgument {
  Pair base;
  double r;
};

/// Reduces x 2^shift.
ISOBIT_INLINE LogArgument reduce_log(const Binade& x, double shift = -0.0) {
  Pair centre = entry(log_table(), x.interval);
  const double exponent = x.exponent + shift;
  return {{fma(exponent, kLn2Short, centre.hi), fma(exponent, kLn2Rest, centre.lo)},
          fma(x.z, log_inverses()[x.interval], -1)};
}

ISOBIT_INLINE LogArgument reduce_subnormal_log(double x) { return reduce_log(binade(mul(x, 0x1p54)), -54); }

ISOBIT_INLINE bool is_positive_normal(double x) { return within(x, 0x1p-1022, infinity()); }

/// The logarithm to 61 bits. Not normalised.
ISOBIT_INLINE Pair log_pair(const LogArgument& x) {
  Pair linear = ordered_sum(x.base.hi, x.r);
  return {linear.hi, fma(mul(x.r, x.r), log_rest(x.r), linear.lo + x.base.lo)};
}

/// What log, log2 and log10 share; Base::convert rounds a natural logarithm to the base.
template <class Base>
struct Logarithm {
  static ISOBIT_INLINE Attempt usual(double x) {
    return {Base::convert(log_pair(reduce_log(binade(x)))), is_positive_normal(x)};
  }
  static ISOBIT_RARE double rare(double x) {
    if (x == 0) return -infinity();
    if (!(x > 0)) return not_a_number();
    return x > 1 ? x : Base::convert(log_pair(reduce_subnormal_log(x)));
  }
};

ISOBIT_INLINE double rounded_product(const Pair& x, double hi, double lo) {
  Pair y = normalised(x);
  return fma(y.hi, hi, fma(y.hi, lo, mul(y.lo, hi)));
}

struct BaseE {
  static ISOBIT_INLINE double convert(const Pair& natural) { return rounded(natural); }
};

struct BaseTwo {
  static ISOBIT_INLINE double convert(const Pair& natural) {
    return rounded_product(natural, kLog2EHi, kLog2ELo);
  }
};

struct BaseTen {
  static ISOBIT_INLINE double convert(const Pair& natural) {
    return rounded_product(natural, kLog10EHi, kLog10ELo);
  }
};

using Log = Logarithm<BaseE>;
using Log2 = Logarithm<BaseTwo>;
using Log10 = Logarithm<BaseTen>;

struct Log1p {
  static ISOBIT_INLINE Attempt usual(double x) {
    Pair sum = two_sum(x, 1);
    Binade parts = binade(sum.hi);
    LogArgument reduced = reduce_log(parts);
    // What the sum lost adds sum.lo / sum.hi. Near zero, x itself serves as the reduced argument.
    const double inverse = from_bits(bits(log_inverses()[parts.interval]) - parts.exponent_bits);
    const bool small = magnitude(x) < 0x1p-10;
    reduced.base.lo =
        fma(mul(choose(small, 0, sum.lo), inverse), horner(reduced.r, 1, -1, 1), reduced.base.lo);
    reduced.r = choose(small, x, reduced.r);
    return {with_sign(rounded(log_pair(reduced)), x), within(sum.hi, 0x1p-1000, 0x1p1000)};
  }
  static ISOBIT_RARE double rare(double x) { return evaluate_inline<Log>(add(x, 1)); }
};

}  // namespace isobit::detail
