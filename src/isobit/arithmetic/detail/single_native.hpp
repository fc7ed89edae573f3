#pragma once

// The functions for floats that CUDA has special hardware for. To stay near its speed they are computed in
// floats, with the leading terms in pairs: on a GPU an operation on doubles costs two.

#include "isobit/arithmetic/detail/float_operations.hpp"
#include "isobit/arithmetic/detail/hyperbolic.hpp"
#include "isobit/arithmetic/detail/inverse_trigonometric.hpp"
#include "isobit/arithmetic/generated/float_arctangent.hpp"
#include "isobit/arithmetic/generated/float_exponential.hpp"

namespace isobit::detail {
namespace f32 {

/// As kRounder, for numbers below 2^22.
inline constexpr float kRounder = 0x1.8p23F;

/// 2^(n/64) as hi (1 + lo), with n in the low bits of `shifted`.
ISOBIT_INLINE FloatPair exp_power(float shifted) {
  FloatPair fraction = entry(float_exp_table(), bits(shifted) & 63);
  return {reinterpret<float>(bits(fraction.hi) + (bits(shifted) << 17)), fraction.lo};
}

ISOBIT_INLINE float exp(float x) {
  constexpr auto kStepHi = static_cast<float>(kLn2Hi / 64);
  constexpr auto kStepLo = static_cast<float>(kLn2Hi / 64 - kStepHi);
  const float shifted = fma(x, 1 / kStepHi, kRounder);
  const float n = add(shifted, -kRounder);
  FloatPair power = exp_power(shifted);
  const float hi = fma(n, -kStepHi, x);
  const float lo = fma(n, -kStepLo, power.lo);
  const float r = add(hi, lo);
  return fma(power.hi, add(hi, fma(mul(r, r), fma(r, 1.0F / 6, 0.5F), lo)), power.hi);
}

ISOBIT_INLINE float exp2(float x) {
  constexpr auto kFirst = static_cast<float>(kLn2Hi);
  constexpr auto kSecond = static_cast<float>(kLn2Hi * kLn2Hi / 2);
  constexpr auto kThird = static_cast<float>(kLn2Hi * kLn2Hi * kLn2Hi / 6);
  const float shifted = add(x, kRounder / 64);
  const float r = sub(x, add(shifted, -kRounder / 64));
  FloatPair power = exp_power(shifted);
  return fma(power.hi, fma(r, fma(r, fma(r, kThird, kSecond), kFirst), power.lo), power.hi);
}

/// Taylor's series about a listed c, whose terms are polynomials in T = tanh(c). For 0 <= x <= 146/16.
ISOBIT_INLINE float tanh(float x) {
  const float shifted = add(x, kRounder / 16);
  const float r = sub(x, add(shifted, -kRounder / 16));
  FloatPair base = entry(float_tanh_table(), bits(shifted) & 255);
  const float square = mul(base.hi, base.hi);
  const float slope = sub(1, square);
  const float slope_lo = less_product(sub(1, slope), base.hi, base.hi);

  // tanh(c + r) = T + slope r (1 + excess)
  const float second = add(square, -1.0F / 3);
  // The fifth term, -17/45 T r^5 where it matters, is folded into the third with r^2 near its largest.
  const float third = mul(base.hi, sub(1.0F / 3 - 17.0F / 45 * 0.85F / 1024, second));
  const float fourth = less_product(2.0F / 15, square, slope);
  const float excess = mul(r, fma(r, fma(r, fma(r, fourth, third), second), -base.hi));
  FloatPair linear = ordered_fma(slope, r, base.hi);
  return add(linear.hi, fma(r, fma(slope, excess, slope_lo), fma(base.lo, fma(excess, 2, 1), linear.lo)));
}

/// As atan_pair, for 0 <= x < 2^100.
ISOBIT_INLINE float atan(float x) {
  const std::uint32_t leading = (bits(size_up_to(x, 0x1p7F)) + (1U << 18)) >> 19;
  const std::uint32_t keep = static_cast<std::uint32_t>(x < 0x1p-7F) - 1;
  const auto c = reinterpret<float>((leading << 19) & keep);
  FloatPair base = entry(float_atan_table(), (leading - (bits(0x1p-7F) >> 19) + 1) & keep);

  const float above = sub(x, c);
  FloatPair below = ordered_fma(x, c, 1);
  const auto guess = reinterpret<float>(0x7EF31000 - bits(below.hi));
  const float miss = less_product(1, below.hi, guess);
  const float better = fma(fma(miss, miss, miss), guess, guess);
  const float inverse = fma(less_product(1, below.hi, better), better, better);
  const float r = mul(above, inverse);
  const float remainder = less_product(less_product(above, r, below.hi), r, below.lo);

  const float square = mul(r, r);
  const float hi = add(base.hi, r);
  const float lo = fma(remainder, inverse, add(add(sub(base.hi, hi), r), base.lo));
  return add(hi, fma(mul(r, square), fma(square, 1.0F / 5, -1.0F / 3), lo));
}

/// The first step of rough_cbrt.
ISOBIT_INLINE float rough_inverse_cbrt(float x) {
  const auto guess = reinterpret<float>(
      0x54A232AA - static_cast<std::uint32_t>((std::uint64_t{bits(x)} * 0x55555556) >> 32));
  const float miss = less_product(1, mul(x, guess), mul(guess, guess));
  return fma(mul(guess, miss), fma(miss, fma(miss, 14.0F / 81, 2.0F / 9), 1.0F / 3), guess);
}

}  // namespace f32

template <>
struct Single<Exp> {
  static ISOBIT_INLINE AttemptIn<float> usual(float x) { return {f32::exp(x), magnitude(x) < 87}; }
};

template <>
struct Single<Exp2> {
  static ISOBIT_INLINE AttemptIn<float> usual(float x) { return {f32::exp2(x), magnitude(x) < 125}; }
};

template <>
struct Single<Tanh> {
  static ISOBIT_INLINE AttemptIn<float> usual(float x) {
    return {f32::with_sign(f32::tanh(f32::size_up_to(x, 9.125F)), x), magnitude(x) < 0x1p127F};
  }
};

template <>
struct Single<Atan> {
  static ISOBIT_INLINE AttemptIn<float> usual(float x) {
    return {f32::with_sign(f32::atan(f32::size_of(x)), x), magnitude(x) < 0x1p100F};
  }
};

template <>
struct Single<Cbrt> {
  static ISOBIT_INLINE Attempt usual(float x) {
    const double inverse = widen(f32::rough_inverse_cbrt(f32::size_of(x)));
    const double root = mul(widen(x), mul(inverse, inverse));
    const double miss = fma(-magnitude(root), inverse, 1);
    // 2/3 and 5/9 to 21 bits, which fit inside a GPU's instruction.
    return {fma(mul(root, miss), fma(miss, 0x1.1c71cp-1, 0x1.55555p-1), root),
            bits(f32::size_of(x)) - 0x00800000 < 0x7F000000};
  }
};

}  // namespace isobit::detail
