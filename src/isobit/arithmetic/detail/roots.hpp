#pragma once

#include "isobit/arithmetic/detail/evaluate.hpp"
#include "isobit/arithmetic/detail/pair.hpp"

namespace isobit::detail {

/// For a normalised x.
ISOBIT_INLINE Pair square_root(const Pair& x) {
  const double hi = square_root(x.hi);
  return {hi, mul(fma(-hi, hi, x.hi) + x.lo, rough_reciprocal(hi + hi))};
}

struct RoughCbrt {
  double root;            ///< to 51 bits
  double inverse_square;  ///< 1 / root^2, to 14 bits
};

/// For a positive normal x. Each step sums a binomial series in the last one's miss.
ISOBIT_INLINE RoughCbrt rough_cbrt(double x) {
  ISOBIT_COEFFICIENTS kInverseRoot[] = {1.0 / 3, 2.0 / 9, 14.0 / 81};
  ISOBIT_COEFFICIENTS kRoot[] = {2.0 / 3, 5.0 / 9, 40.0 / 81};
  // The bits of a number are nearly linear in its logarithm, so a third of them gives x^(-1/3) within 4 %.
  const auto third = static_cast<decltype(high_word(x))>((std::uint64_t{high_word(x)} * 0x55555556) >> 32);
  const double guess = from_high_word(0x553EF100 - third);
  const double first_miss = fma(-mul(x, guess), mul(guess, guess), 1);
  const double inverse =
      fma(mul(guess, first_miss),
          horner(first_miss, unfolded(kInverseRoot)[0], unfolded(kInverseRoot)[1], unfolded(kInverseRoot)[2]),
          guess);
  const double inverse_square = mul(inverse, inverse);
  const double root = mul(x, inverse_square);
  const double miss = fma(-root, inverse, 1);
  return {
      fma(mul(root, miss), horner(miss, unfolded(kRoot)[0], unfolded(kRoot)[1], unfolded(kRoot)[2]), root),
      inverse_square};
}

struct Cbrt {
  static ISOBIT_INLINE Attempt usual(double x) {
    const double size = magnitude(x);
    auto [close, inverse_square] = rough_cbrt(size);
    Pair square = two_product(close, close);
    const double residual = fma(-square.lo, close, fma(-square.hi, close, size));
    return {with_sign(fma(residual, mul(inverse_square, 1.0 / 3), close), x),
            within(size, 0x1p-900, infinity())};
  }
  static ISOBIT_RARE double rare(double x) {
    if (is_nan(x)) return not_a_number();
    return x == 0 || magnitude(x) > 1 ? x : mul(usual(mul(x, 0x1p300)).value, 0x1p-100);
  }
};

struct Hypot {
  static ISOBIT_INLINE Pair length(double x, double y) {
    Pair xx = two_product(x, x);
    Pair yy = two_product(y, y);
    Pair sum = two_sum(xx.hi, yy.hi);
    return square_root(Pair{sum.hi, sum.lo + (xx.lo + yy.lo)});
  }
  static ISOBIT_INLINE Attempt usual(double x, double y) {
    Pair root = length(x, y);
    return {rounded(root), within(root.hi, 0x1p-450, 0x1p500)};
  }
  static ISOBIT_RARE double rare(double x, double y) {
    if (magnitude(x) == infinity() || magnitude(y) == infinity()) return infinity();
    if (is_nan(x) || is_nan(y)) return not_a_number();
    if (x == 0 && y == 0) return 0;
    const int larger = static_cast<int>(bits(magnitude(magnitude(x) > magnitude(y) ? x : y)) >> 52) - 1023;
    const int exponent = larger > 0 ? larger - 1 : larger + 1;
    return scaled(length(mul(x, power_of_two(-exponent)), mul(y, power_of_two(-exponent))), exponent);
  }
};

}  // namespace isobit::detail
