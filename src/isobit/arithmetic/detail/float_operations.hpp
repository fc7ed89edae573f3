#pragma once

// The operations of operations.hpp for floats.

#include "isobit/arithmetic/detail/pair.hpp"

namespace isobit::detail::f32 {

#ifdef __CUDA_ARCH__
// The intrinsics would flush subnormal numbers under --ftz=true and --use_fast_math.
ISOBIT_INLINE float fma(float a, float b, float c) {
  float result;
  asm("fma.rn.f32 %0, %1, %2, %3;" : "=f"(result) : "f"(a), "f"(b), "f"(c));
  return result;
}
ISOBIT_INLINE float add(float a, float b) {
  float result;
  asm("add.rn.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
  return result;
}
ISOBIT_INLINE float negated(float x) {
  float result;
  asm("neg.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}
ISOBIT_INLINE float choose(bool first, float a, float b) { return first ? a : b; }
ISOBIT_INLINE FloatPair entry(const FloatPair* table, std::uint32_t index) {
  const float2 both = __ldg(reinterpret_cast<const float2*>(table) + index);
  return {both.x, both.y};
}
#else
ISOBIT_INLINE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
ISOBIT_INLINE float add(float a, float b) { return a + b; }
ISOBIT_INLINE float negated(float x) { return -x; }
ISOBIT_INLINE float choose(bool first, float a, float b) {
  return reinterpret<float>(bits(b) ^ ((bits(a) ^ bits(b)) & -static_cast<std::uint32_t>(first)));
}
ISOBIT_INLINE FloatPair entry(const FloatPair* table, std::uint32_t index) {
  const auto at = static_cast<int>(index);
  return {table[at].hi, table[at].lo};
}
#endif

ISOBIT_INLINE float mul(float a, float b) { return fma(a, b, 0); }
ISOBIT_INLINE float sub(float a, float b) { return add(a, negated(b)); }
/// c - a b.
ISOBIT_INLINE float less_product(float c, float a, float b) { return fma(negated(a), b, c); }
ISOBIT_INLINE float size_of(float x) { return reinterpret<float>(bits(x) & 0x7FFFFFFF); }
/// The smaller of |x| and the limit; the limit for a NaN.
ISOBIT_INLINE float size_up_to(float x, float limit) {
  const std::uint32_t size = bits(size_of(x));
  return reinterpret<float>(size < bits(limit) ? size : bits(limit));
}
/// For an x whose sign bit is clear.
ISOBIT_INLINE float with_sign(float x, float sign) {
  return reinterpret<float>(bits(x) | (bits(sign) & 0x80000000));
}

/// As ordered_fma for doubles.
ISOBIT_INLINE FloatPair ordered_fma(float a, float b, float c) {
  const float hi = fma(a, b, c);
  return {hi, fma(a, b, sub(c, hi))};
}

/// To 34 bits, by multiplications alone: sqrt may set errno, which keeps g++ from vectorising.
ISOBIT_INLINE FloatPair square_root(float x) {
  const auto guess = reinterpret<float>(0x5F375A80 - (bits(x) >> 1));
  const float miss = less_product(1, mul(x, guess), guess);
  const float inverse = fma(mul(guess, miss), fma(miss, fma(miss, 5.0F / 16, 3.0F / 8), 0.5F), guess);
  const float root = mul(x, inverse);
  return {root, mul(less_product(x, root, root), mul(inverse, 0.5F))};
}

}  // namespace isobit::detail::f32
