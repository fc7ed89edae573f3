#pragma once

#include "isobit/arithmetic/detail/evaluate.hpp"
#include "isobit/arithmetic/generated/trigonometric.hpp"

namespace isobit::detail {

/// An angle as n pi/64 + hi + lo, with n modulo 128 in the low bits of `steps`.
struct Angle {
  std::uint64_t steps;
  double hi, lo;
};

/// Below this, n times kTrigStep2 is exact.
inline constexpr double kModerateAngle = 0x1p19;

/// Cody and Waite's reduction, with pi/64 in three parts.
ISOBIT_INLINE Angle reduce_moderate_angle(double x) {
  const double shifted = fma(x, stored<kTrigStepsPerUnit>(), kRounder);
  const double n = shifted - kRounder;
  Pair r = ordered_fma(n, -stored<kTrigStep2>(), fma(n, -stored<kTrigStep1>(), x));
  return {bits(shifted), r.hi, fma(n, -stored<kTrigStep3>(), r.lo)};
}

/// Payne and Hanek's reduction: only 192 bits of 1/(2 pi) bear on the fraction of a turn. For x >= 1.
ISOBIT_INLINE Angle reduce_large_angle(double x) {
  const std::uint64_t significand = (bits(x) & kFractionBits) | (kFractionBits + 1);
  const int first_bit = static_cast<int>(bits(x) >> 52) - 1075 + 64;
  const std::uint64_t* words = turns_per_radian() + first_bit / 64;
  const int shift = first_bit % 64;
  std::uint64_t window[3];
  for (int i = 0; i < 3; ++i) window[i] = (words[i] << shift) | (words[i + 1] >> 1 >> (63 - shift));

  WideProduct last = multiply_wide(significand, window[2]);
  WideProduct second = multiply_wide(significand, window[1]);
  const std::uint64_t middle = second.low + last.high;
  const std::uint64_t top = significand * window[0] + second.high + (middle < last.high ? 1 : 0);

  // Seven bits count steps. The others are a signed fraction of a step, cut into pieces that convert exactly.
  const auto a = static_cast<double>(static_cast<std::int64_t>(top << 7) >> 19);
  const auto b = static_cast<double>(static_cast<std::int64_t>(((top & 0xFFF) << 32) | (middle >> 32)));
  const auto c =
      static_cast<double>(static_cast<std::int64_t>(((middle & 0xFFFFFFFF) << 20) | (last.low >> 44)));
  Pair upper = two_sum(mul(a, 0x1p-45), mul(b, 0x1p-89));
  Pair fraction = two_sum(upper.hi, fma(c, 0x1p-141, upper.lo));
  Pair r = product(fraction, {kTrigStep1, kTrigStep2 + kTrigStep3});
  return {(top + (std::uint64_t{1} << 56)) >> 57, r.hi, r.lo};
}

/// The sine of the angle plus some quarter turns, to 61 bits. Not normalised.
ISOBIT_INLINE Pair sin_pair(const Angle& x, std::uint64_t quarter_turns) {
  Pair sine = entry(sin_table(), (x.steps + 32 * quarter_turns) & 127);
  Pair cosine = entry(sin_table(), (x.steps + 32 * quarter_turns + 32) & 127);
  const double square = mul(x.hi, x.hi);
  Pair linear = ordered_fma(cosine.hi, x.hi, sine.hi);
  const double odd = fma(mul(x.hi, square), sin_rest(square), x.lo);
  const double small = fma(cosine.hi, odd, fma(cosine.lo, x.hi, sine.lo) + linear.lo);
  return {linear.hi, fma(mul(sine.hi, square), cos_rest(square), small)};
}

/// What sin, cos and tan share; Function::of takes a reduced angle.
template <class Function, bool IsOdd>
struct Periodic {
  static ISOBIT_INLINE double signed_for(double x, double of_magnitude) {
    return IsOdd ? flipped(of_magnitude, bits(x)) : of_magnitude;
  }
  static ISOBIT_INLINE Attempt usual(double x) {
    return {signed_for(x, Function::of(reduce_moderate_angle(magnitude(x)))), magnitude(x) < kModerateAngle};
  }
  static ISOBIT_RARE double rare(double x) {
    if (!(magnitude(x) < infinity())) return not_a_number();
    return signed_for(x, Function::of(reduce_large_angle(magnitude(x))));
  }
};

struct SinOfAngle {
  static ISOBIT_INLINE double of(const Angle& x) { return rounded(sin_pair(x, 0)); }
};

struct CosOfAngle {
  static ISOBIT_INLINE double of(const Angle& x) { return rounded(sin_pair(x, 1)); }
};

struct TanOfAngle {
  static ISOBIT_INLINE double of(const Angle& x) {
    return rounded(quotient(sin_pair(x, 0), normalised(sin_pair(x, 1))));
  }
};

using Sin = Periodic<SinOfAngle, true>;
using Cos = Periodic<CosOfAngle, false>;
using Tan = Periodic<TanOfAngle, true>;

}  // namespace isobit::detail
