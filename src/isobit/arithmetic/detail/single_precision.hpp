#pragma once

// Most functions for floats: computed in doubles to 31 bits or more, and rounded once.

#include "isobit/arithmetic/detail/error_function.hpp"
#include "isobit/arithmetic/detail/float_operations.hpp"
#include "isobit/arithmetic/detail/hyperbolic.hpp"
#include "isobit/arithmetic/detail/inverse_trigonometric.hpp"
#include "isobit/arithmetic/detail/power.hpp"
#include "isobit/arithmetic/detail/trigonometric.hpp"
#include "isobit/arithmetic/generated/single_precision.hpp"

namespace isobit::detail {

inline constexpr double kLog10Of2 = kLn2Hi * kLog10EHi;
inline constexpr double kPi = 2 * kHalfPiHi;
inline constexpr double kInversePi = kTrigStepsPerUnit / 64;
inline constexpr double kTwiceInversePi = kTrigStepsPerUnit / 32;
inline constexpr double kLambertLast = 1.0 / 21;

/// A number as a whole part, in the low bits of `whole`, and a fraction between -1/2 and 1/2.
struct Parts {
  std::uint64_t whole;
  double fraction;

  /// x 2^whole, which must be a normal number.
  ISOBIT_INLINE double scale(double x) const { return add_to_high_word(x, whole << 20); }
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
  double inverse = from_high_word(0x7FDE6200 - high_word(x));
  for (int step = 0; step < 2; ++step) {
    const double miss = fma(-x, inverse, 1);
    inverse = fma(fma(miss, miss, miss), inverse, inverse);
  }
  return inverse;
}

template <>
struct Single<Expm1> {
  static ISOBIT_INLINE Attempt usual(float x) {
    return {with_sign(parts_of_product(widen(x), stored<kLog2EHi>()).exp2m1(), widen(x)), magnitude(x) < 700};
  }
};

/// (exp(x) + sign exp(-x)) / 2.
template <int Sign>
ISOBIT_INLINE double single_exp_mean(double x) {
  Parts parts = parts_of_product(x, stored<kLog2EHi>());
  const double up = parts.scale(0.5);
  const double down = add_to_high_word(0.5 * Sign, -(parts.whole << 20));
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
    return {mul(single_log2(widen(x)), stored<kLn2Hi>()), is_positive_finite(x)};
  }
};

template <>
struct Single<Log10> {
  static ISOBIT_INLINE Attempt usual(float x) {
    return {mul(single_log2(widen(x)), stored<kLog10Of2>()), is_positive_finite(x)};
  }
};

template <>
struct Single<Log1p> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double wide = widen(x);
    return {choose(magnitude(wide) < 0x1p-29, wide, mul(single_log2(wide + 1), stored<kLn2Hi>())),
            is_positive_normal(wide + 1)};
  }
};

template <>
struct Single<Pow> {
  static ISOBIT_INLINE Attempt usual(float x, float y) {
    const auto size = reinterpret<float>(bits(x) & 0x7FFFFFFF);
    LogArgument reduced = reduce_log(binade(widen(size)));
    const double log = fma(reduced.r, log1p_ratio(reduced.r), rounded(reduced.base));
    const double exponent = mul(log, mul(widen(y), stored<kLog2EHi>()));
    Parity of_y = parity_if_small(widen(y));
    return {flipped(parts_of_product(log, mul(widen(y), stored<kLog2EHi>())).exp2(),
                    (std::uint64_t{bits(x)} << 32) & of_y.odd_as_sign),
            all(is_positive_finite(size), magnitude(exponent) < 1000, !all(bits(x) >> 31 != 0, !of_y.whole))};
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
  ISOBIT_COEFFICIENTS kTurn[] = {Multiple * kHalfPiHi, Multiple * kHalfPiLo};
  return fma(n, -unfolded(kTurn)[1], fma(n, -unfolded(kTurn)[0], x));
}

template <>
struct Single<Sin> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = magnitude(widen(x));
    const double shifted = fma(size, stored<kInversePi>(), kRounder);
    const double r = less_quarter_turns<2>(size, shifted - kRounder);
    return {flipped(mul(r, sin_ratio(mul(r, r))), bits(widen(x)) ^ (bits(shifted) << 63)),
            magnitude(x) < kModerateSingleAngle};
  }
};

template <>
struct Single<Cos> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = magnitude(widen(x));
    const double shifted = fma(size, stored<kInversePi>(), 0.5) + kRounder;
    const double r = less_quarter_turns<2>(size, shifted - kRounder - 0.5);
    return {flipped(mul(r, sin_ratio(mul(r, r))), bits(shifted) << 63), magnitude(x) < kModerateSingleAngle};
  }
};

template <>
struct Single<Tan> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double size = magnitude(widen(x));
    const double shifted = fma(size, stored<kTwiceInversePi>(), kRounder);
    const double r = less_quarter_turns<1>(size, shifted - kRounder);
    const double square = mul(r, r);
    // Lambert's continued fraction, cut after six terms, gives both up to a common factor.
    const double sine = mul(r, fma(square - 60, square, 495));
    const double cosine = horner(square, 495, -225, 10, -stored<kLambertLast>());
    const bool odd = (bits(shifted) & 1) != 0;
    const double ratio = mul(choose(odd, cosine, sine), single_reciprocal(choose(odd, sine, cosine)));
    return {flipped(ratio, bits(widen(x)) ^ (bits(shifted) << 63)), magnitude(x) < kModerateSingleAngle};
  }
};

/// Folds as folded_asin does.
template <>
struct Single<Asin> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const bool outer = magnitude(x) > 0.5F;
    FloatPair root = f32::square_root(f32::fma(f32::size_of(x), -0.5F, 0.5F));
    const double r =
        widen(f32::choose(outer, root.hi, f32::size_of(x))) + widen(f32::choose(outer, root.lo, 0));
    const double size =
        fma(mul(r, choose(outer, -2, 1)), asin_ratio(mul(r, r)), choose(outer, stored<kHalfPiHi>(), 0));
    return {flipped(size, std::uint64_t{bits(x)} << 32), magnitude(x) <= 1};
  }
};

/// Near 1, this takes away the same pi/2 that asin added, so nothing cancels but that.
template <>
struct Single<Acos> {
  static ISOBIT_INLINE Attempt usual(float x) {
    Attempt sine = Single<Asin>::usual(x);
    return {stored<kHalfPiHi>() - sine.value, sine.valid};
  }
};

template <>
struct Single<Atan2> {
  static ISOBIT_INLINE Attempt usual(float y, float x) {
    const double rise = magnitude(widen(y));
    const double run = magnitude(widen(x));
    const bool steep = rise > run;
    const double slope = mul(choose(steep, -run, rise), single_reciprocal(choose(steep, rise, run)));
    const double angle = fma(slope, atan_ratio(mul(slope, slope)), choose(steep, stored<kHalfPiHi>(), 0));
    return {with_sign(choose(sign_bit(widen(x)), stored<kPi>() - angle, angle), widen(y)),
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
