#pragma once

#include "isobit/arithmetic/detail/operations.hpp"

namespace isobit::detail {

/// The unevaluated sum hi + lo, which carries the bits that one double would lose.
struct alignas(16) Pair {
  double hi, lo;
};

struct alignas(8) FloatPair {
  float hi, lo;
};

/// A table's entry: one load on a GPU, and on a CPU two that can be vectorised.
ISOBIT_INLINE Pair entry(const Pair* table, std::uint64_t index) {
#ifdef __CUDA_ARCH__
  const double2 both = __ldg(reinterpret_cast<const double2*>(table) + index);
  return {both.x, both.y};
#else
  return {table[index].hi, table[index].lo};
#endif
}

ISOBIT_INLINE double rounded(const Pair& x) { return x.hi + x.lo; }

/// a + b exactly (Knuth).
ISOBIT_INLINE Pair two_sum(double a, double b) {
  const double hi = add(a, b);
  const double b_part = add(hi, -a);
  return {hi, add(a, b_part - hi) + add(b, -b_part)};
}

/// a + b exactly, if |a| >= |b| or a = 0 (Dekker).
ISOBIT_INLINE Pair ordered_sum(double a, double b) {
  const double hi = a + b;
  return {hi, (a - hi) + b};
}

/// The same value with lo below half a unit in the last place of hi.
ISOBIT_INLINE Pair normalised(const Pair& x) { return ordered_sum(x.hi, x.lo); }

/// a * b exactly.
ISOBIT_INLINE Pair two_product(double a, double b) {
  const double hi = mul(a, b);
  return {hi, fma(a, b, -hi)};
}

/// a * b + c to twice the precision, if c minus the rounded result is exact, as when |a b| <= |c| / 2.
ISOBIT_INLINE Pair ordered_fma(double a, double b, double c) {
  const double hi = fma(a, b, c);
  return {hi, fma(a, b, c - hi)};
}

/// For normalised factors.
ISOBIT_INLINE Pair product(const Pair& a, const Pair& b) {
  Pair p = two_product(a.hi, b.hi);
  return {p.hi, fma(a.hi, b.lo, fma(a.lo, b.hi, p.lo))};
}

/// For a normalised divisor.
ISOBIT_INLINE Pair quotient(const Pair& a, const Pair& b) {
  const double inverse = reciprocal(b.hi);
  const double hi = mul(a.hi, inverse);
  return {hi, mul(fma(-hi, b.lo, fma(-hi, b.hi, a.hi) + a.lo), inverse)};
}

/// A positive x times 2^exponent, rounded only once even if the result is subnormal.
/// x must lie between 2^-200 and 2^200, and |exponent| below 1500.
ISOBIT_INLINE double scaled(const Pair& x, int exponent) {
  if (exponent > 0) return mul(mul(rounded(x), power_of_two(exponent / 2)), power_of_two((exponent + 1) / 2));
  if (exponent > -800) return mul(rounded(x), power_of_two(exponent));
  const double in_smallest_normals = power_of_two(exponent + 1022);
  Pair y = normalised({mul(x.hi, in_smallest_normals), mul(x.lo, in_smallest_normals)});
  if (y.hi >= 1) return mul(y.hi, 0x1p-1022);
  // Between 1 and 2, doubles are spaced as the subnormal numbers are.
  Pair raised = ordered_sum(1, y.hi);
  return from_bits(bits(raised.hi + (raised.lo + y.lo)) - bits(1.0));
}

}  // namespace isobit::detail
