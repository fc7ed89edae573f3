#pragma once

// The functions for floats: computed in doubles to 31 bits or more, without tables, and rounded once.

#include "isobit/arithmetic/detail/error_function.hpp"
#include "isobit/arithmetic/detail/hyperbolic.hpp"
#include "isobit/arithmetic/detail/inverse_trigonometric.hpp"
#include "isobit/arithmetic/detail/power.hpp"
#include "isobit/arithmetic/detail/trigonometric.hpp"
#include "isobit/arithmetic/generated/single_precision.hpp"

namespace isobit::detail {

/// A number as a whole part, in the low bits of `whole`, and a fraction between -1/2 and 1/2.
struct Parts {
  std::uint64_t whole;
  double fraction;

  /// x 2^whole, which must be a normal number.
  ISOBIT_INLINE double scale(double x) const { return from_bits(bits(x) + (whole << 52)); }
  /// Two to this power.
  ISOBIT_INLINE double exp2() const { return scale(fma(fraction, exp2m1_ratio(fraction), 1)); }
  ISOBIT_INLINE double exp2m1() const {
    return fma(scale(1), mul(fraction, exp2m1_ratio(fraction)), scale(1) - 1);
  }
};

ISOBIT_INLINE Parts parts_of_product(double x, double factor) {
  const double shifted = fma(x, factor, kRounder);
  return {bits(shifted), fma(x, factor, kRounder - shifted)};
}

/// 1/x to 38 bits, without the branch that a division has on a GPU.
ISOBIT_INLINE double single_reciprocal(double x) {
  double inverse = from_bits(0x7FDE620000000000 - (bits(x) >> 32 << 32));
  for (int step = 0; step < 2; ++step) {
    const double miss = fma(-x, inverse, 1);
    inverse = fma(fma(miss, miss, miss), inverse, inverse);
  }
  return inverse;
}

template <>
struct Single<Exp> {
  static ISOBIT_INLINE Attempt usual(float x) {
    return {parts_of_product(widen(x), kLog2EHi).exp2(), magnitude(x) < 700};
  }
};

template <>
struct Single<Exp2> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const float shifted = add(x, 0x1.8p23F);
    return {Parts{bits(shifted), widen(add(x, 0x1.8p23F - shifted))}.exp2(), magnitude(x) < 1000};
  }
};

template <>
struct Single<Expm1> {
  static ISOBIT_INLINE Attempt usual(float x) {
    return {with_sign(parts_of_product(widen(x), kLog2EHi).exp2m1(), widen(x)), magnitude(x) < 700};
  }
};

/// (exp(x) + sign exp(-x)) / 2.
template <int Sign>
ISOBIT_INLINE double single_exp_mean(double x) {
  Parts parts = parts_of_product(x, kLog2EHi);
  const double up = parts.scale(0.5);
  const double down = from_bits(bits(0.5 * Sign) - (parts.whole << 52));
  const double square = mul(parts.fraction, parts.fraction);
  return fma(up + down, cosh2_even(square), mul(mul(up - down, parts.fraction), sinh2_ratio(square)));
}

template <>
struct Single<Sinh> {
  static ISOBIT_INLINE Attempt usual(float x) {
    return {with_sign(single_exp_mean<-1>(widen(x)), widen(x)), magnitude(x) < 700};
  }
};

template <>
struct Single<Cosh> {
  static ISOBIT_INLINE Attempt usual(float x) { return {single_exp_mean<1>(widen(x)), magnitude(x) < 700}; }
};

template <>
struct Single<Tanh> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double e = parts_of_product(magnitude(widen(x)), 2 * kLog2EHi).exp2m1();
    return {with_sign(mul(e, single_reciprocal(e + 2)), widen(x)), magnitude(x) < 300};
  }
};

ISOBIT_INLINE double single_log2(double x) {
  Binade parts = binade(x);
  return fma(parts.z - 1, log2p1_ratio(parts.z - 1), parts.exponent);
}

template <>
struct Single<Log2> {
  static ISOBIT_INLINE Attempt usual(float x) { return {single_log2(widen(x)), is_positive_finite(x)}; }
};

template <>
struct Single<Log> {
  static ISOBIT_INLINE Attempt usual(float x) {
    return {mul(single_log2(widen(x)), kLn2Hi), is_positive_finite(x)};
  }
};

template <>
struct Single<Log10> {
  static ISOBIT_INLINE Attempt usual(float x) {
    return {mul(single_log2(widen(x)), kLn2Hi * kLog10EHi), is_positive_finite(x)};
  }
};

template <>
struct Single<Log1p> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double wide = widen(x);
    return {choose(magnitude(wide) < 0x1p-29, wide, mul(single_log2(wide + 1), kLn2Hi)),
            is_positive_normal(wide + 1)};
  }
};

template <>
struct Single<Pow> {
  static ISOBIT_INLINE Attempt usual(float x, float y) {
    const auto size = reinterpret<float>(bits(x) & 0x7FFFFFFF);
    LogArgument reduced = reduce_log(binade(widen(size)));
    const double log = fma(reduced.r, log1p_ratio(reduced.r), rounded(reduced.base));
    const double exponent = mul(log, mul(widen(y), kLog2EHi));
    Parity of_y = parity_if_small(widen(y));
    return {flipped(parts_of_product(log, mul(widen(y), kLog2EHi)).exp2(),
                    (std::uint64_t{bits(x)} << 32) & of_y.odd_as_sign),
            all(is_positive_finite(size), magnitude(exponent) < 1000, !all(bits(x) >> 31 != 0, !of_y.whole))};
  }
};

template <>
struct Single<Cbrt> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = magnitude(widen(x));
    return {with_sign(rough_cbrt(size).root, widen(x)), is_positive_normal(size)};
  }
};

template <>
struct Single<Hypot> {
  static ISOBIT_INLINE Attempt usual(float x, float y) {
    const double square = fma(widen(x), widen(x), mul(widen(y), widen(y)));
    return {square_root(square), square < infinity()};
  }
};

/// Up to here, pi in two doubles reduces any float well enough.
inline constexpr float kModerateSingleAngle = 0x1p40F;

/// x - n pi/2 times Multiple.
template <int Multiple>
ISOBIT_INLINE double less_quarter_turns(double x, double n) {
  return fma(n, -Multiple * kHalfPiLo, fma(n, -Multiple * kHalfPiHi, x));
}

template <>
struct Single<Sin> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = magnitude(widen(x));
    const double shifted = fma(size, kTrigStepsPerUnit / 64, kRounder);
    const double r = less_quarter_turns<2>(size, shifted - kRounder);
    return {flipped(mul(r, sin_ratio(mul(r, r))), bits(widen(x)) ^ (bits(shifted) << 63)),
            magnitude(x) < kModerateSingleAngle};
  }
};

template <>
struct Single<Cos> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = magnitude(widen(x));
    const double shifted = fma(size, kTrigStepsPerUnit / 64, 0.5) + kRounder;
    const double r = less_quarter_turns<2>(size, shifted - kRounder - 0.5);
    return {flipped(mul(r, sin_ratio(mul(r, r))), bits(shifted) << 63), magnitude(x) < kModerateSingleAngle};
  }
};

template <>
struct Single<Tan> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = magnitude(widen(x));
    const double shifted = fma(size, kTrigStepsPerUnit / 32, kRounder);
    const double r = less_quarter_turns<1>(size, shifted - kRounder);
    const double sine = mul(r, octant_sin_ratio(mul(r, r)));
    const double cosine = octant_cos(mul(r, r));
    const bool odd = (bits(shifted) & 1) != 0;
    const double ratio = mul(choose(odd, cosine, sine), reciprocal(choose(odd, sine, cosine)));
    return {flipped(ratio, bits(widen(x)) ^ (bits(shifted) << 63)), magnitude(x) < kModerateSingleAngle};
  }
};

/// To 34 bits, by multiplications alone: sqrt may set errno, which keeps g++ from vectorising.
ISOBIT_INLINE double rough_square_root(double x) {
  const double guess = from_bits((0x5FE6EB50 - (bits(x) >> 33)) << 32);
  const double miss = fma(-mul(x, guess), guess, 1);
  const double inverse = fma(mul(guess, miss), horner(miss, 1.0 / 2, 3.0 / 8, 5.0 / 16), guess);
  const double root = mul(x, inverse);
  return fma(mul(root, 0.5), fma(-root, inverse, 1), root);
}

/// As folded_asin.
ISOBIT_INLINE double single_folded_asin(double x, bool outer) {
  const double rest = fma(magnitude(x), -0.5, 0.5);
  const double r = choose(outer, rough_square_root(rest), magnitude(x));
  return mul(r, asin_ratio(mul(r, r)));
}

template <>
struct Single<Asin> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const bool outer = magnitude(x) > 0.5F;
    const double angle = single_folded_asin(widen(x), outer);
    return {with_sign(choose(outer, fma(angle, -2, kHalfPiHi), angle), widen(x)), magnitude(x) <= 1};
  }
};

template <>
struct Single<Acos> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const bool outer = magnitude(x) > 0.5F;
    const double angle = with_sign(single_folded_asin(widen(x), outer), widen(x));
    return {choose(outer, fma(angle, 2, choose(widen(x) < 0, 2 * kHalfPiHi, 0)), kHalfPiHi - angle),
            magnitude(x) <= 1};
  }
};

/// atan(slope) for a slope up to 1, or if `steep` its complement.
ISOBIT_INLINE double single_atan(double slope, bool steep) {
  return fma(flipped(slope, static_cast<std::uint64_t>(steep) << 63), atan_ratio(mul(slope, slope)),
             choose(steep, kHalfPiHi, 0));
}

template <>
struct Single<Atan> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = magnitude(widen(x));
    const bool steep = magnitude(x) > 1;
    return {with_sign(single_atan(choose(steep, single_reciprocal(size), size), steep), widen(x)),
            magnitude(x) < 0x1p127F};
  }
};

template <>
struct Single<Atan2> {
  static ISOBIT_INLINE Attempt usual(float y, float x) {
    const double rise = magnitude(widen(y));
    const double run = magnitude(widen(x));
    const bool steep = rise > run;
    const double angle =
        single_atan(mul(choose(steep, run, rise), single_reciprocal(choose(steep, rise, run))), steep);
    return {with_sign(choose(sign_bit(widen(x)), 2 * kHalfPiHi - angle, angle), widen(y)),
            is_positive_normal(rise + run)};
  }
};

template <>
struct Single<Erf> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = choose(magnitude(x) < 4, magnitude(widen(x)), 4);
    return {with_sign(mul(size, erf_ratio(fma(size, size, -8))), widen(x)), magnitude(x) < 0x1p127F};
  }
};

}  // namespace isobit::detail
