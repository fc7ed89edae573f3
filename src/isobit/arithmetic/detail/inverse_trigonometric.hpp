#pragma once

#include "isobit/arithmetic/detail/roots.hpp"
#include "isobit/arithmetic/generated/inverse_trigonometric.hpp"

namespace isobit::detail {

/// quarter_turns pi/2 + factor * angle, where the first term is zero or the larger and the products are
/// exact.
ISOBIT_INLINE double turned(double quarter_turns, double factor, const Pair& angle) {
  Pair sum = ordered_sum(mul(quarter_turns, stored<kHalfPiHi>()), mul(factor, angle.hi));
  return sum.hi + fma(factor, angle.lo, fma(quarter_turns, stored<kHalfPiLo>(), sum.lo));
}

/// atan(x) = atan(c) + atan((x - c) / (1 + x c)) with c from a table, for 0 <= x < 2^900. Not normalised.
ISOBIT_INLINE Pair atan_pair(const Pair& x) {
  const bool small = x.hi < 0x1p-7;
  const double clamped = choose(x.hi < 0x1p7, magnitude(x.hi), 0x1p7);
  const std::uint64_t leading = (bits(clamped) + (std::uint64_t{1} << 47)) >> 48;
  const std::uint64_t keep = static_cast<std::uint64_t>(small) - 1;
  const double c = from_bits((leading << 48) & keep);
  Pair base = entry(atan_table(), (leading - (bits(0x1p-7) >> 48) + 1) & keep);

  Pair below = ordered_fma(x.hi, c, 1);
  Pair r = quotient({x.hi - c, x.lo}, {below.hi, fma(x.lo, c, below.lo)});
  const double square = mul(r.hi, r.hi);
  Pair linear = ordered_sum(base.hi, r.hi);
  return {linear.hi, fma(mul(r.hi, square), atan_rest(square), linear.lo + base.lo + r.lo)};
}

struct Atan {
  static ISOBIT_INLINE Attempt usual(double x) {
    return {with_sign(rounded(atan_pair({magnitude(x), 0})), x), magnitude(x) < 0x1p900};
  }
  static ISOBIT_RARE double rare(double x) { return is_nan(x) ? not_a_number() : with_sign(kHalfPiHi, x); }
};

struct Atan2 {
  /// The angle of (x, y), given that of (|x|, |y|).
  static ISOBIT_INLINE double in_quadrant(double y, double x, const Pair& angle) {
    const double side = with_sign(1, x);
    return with_sign(turned(1 - side, side, angle), y);
  }
  static ISOBIT_INLINE Attempt usual(double y, double x) {
    const double inverse = reciprocal(magnitude(x));
    const double slope = mul(magnitude(y), inverse);
    Pair angle = atan_pair({slope, mul(fma(-slope, magnitude(x), magnitude(y)), inverse)});
    return {in_quadrant(y, x, angle),
            all(within(magnitude(x), 0x1p-400, 0x1p400), within(magnitude(y), 0x1p-400, 0x1p400))};
  }
  static ISOBIT_RARE double rare(double y, double x) {
    if (is_nan(x) || is_nan(y)) return not_a_number();
    const double rise = magnitude(y);
    const double run = magnitude(x);
    if (rise == 0) return in_quadrant(y, x, {0, 0});
    if (rise == infinity() && run == infinity()) return usual(with_sign(1, y), with_sign(1, x)).value;
    const double slope = rise / run;
    if (slope < 0x1p-100) return in_quadrant(y, x, {slope, 0});
    if (slope > 0x1p100) return with_sign(kHalfPiHi, y);
    const int exponent = static_cast<int>(bits(run) >> 52) - 1023;
    const double scale = power_of_two(exponent > 0 ? 1 - exponent : -exponent);
    return usual(mul(y, scale), mul(x, scale)).value;
  }
};

/// asin(|x|) where |x| <= 1/2; nearer to 1, asin(sqrt((1 - |x|) / 2)), which is half of acos(|x|).
ISOBIT_INLINE Pair folded_asin(double x, bool outer) {
  Pair square = two_product(x, x);
  Pair t{choose(outer, fma(magnitude(x), -0.5, 0.5), square.hi), choose(outer, 0, square.lo)};
  Pair root = square_root(Pair{magnitude(t.hi), 0});
  Pair r{choose(outer, root.hi, magnitude(x)), choose(outer, root.lo, 0)};

  // The series adds up to 5 %, so its first two terms need more than a double.
  Pair inner = ordered_fma(t.hi, asin_rest(t.hi), stored<kAsinSecondHi>());
  Pair series = ordered_fma(t.hi, inner.hi, stored<kAsinFirstHi>());
  const double series_lo =
      fma(t.hi, inner.lo + stored<kAsinSecondLo>(), fma(t.lo, inner.hi, series.lo + stored<kAsinFirstLo>()));
  Pair cube = product(r, t);
  Pair sum = ordered_fma(cube.hi, series.hi, r.hi);
  return {sum.hi, fma(cube.hi, series_lo, fma(cube.lo, series.hi, sum.lo + r.lo))};
}

struct Asin {
  static ISOBIT_INLINE Attempt usual(double x) {
    const bool outer = magnitude(x) > 0.5;
    const double size = turned(choose(outer, 1, 0), choose(outer, -2, 1), folded_asin(x, outer));
    return {with_sign(size, x), magnitude(x) < 1};
  }
  static ISOBIT_RARE double rare(double x) {
    return magnitude(x) == 1 ? with_sign(kHalfPiHi, x) : not_a_number();
  }
};

struct Acos {
  static ISOBIT_INLINE Attempt usual(double x) {
    const bool outer = magnitude(x) > 0.5;
    const double side = with_sign(1, x);
    return {turned(choose(outer, 1 - side, 1), choose(outer, side + side, -side), folded_asin(x, outer)),
            magnitude(x) < 1};
  }
  static ISOBIT_RARE double rare(double x) {
    return magnitude(x) == 1 ? mul(add(1, -x), kHalfPiHi) : not_a_number();
  }
};

}  // namespace isobit::detail
