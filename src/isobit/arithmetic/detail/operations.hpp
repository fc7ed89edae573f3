#pragma once

// The IEEE operations that the library is made of, in forms that no compiler flag can alter.
//
// A header cannot choose its user's contraction flags, so no function here holds a bare floating-point
// product: with nothing to fuse, the flags have no effect.
//
// Local structs are never const in this folder: g++ 12 would keep them in memory, and then not vectorise.

#include <cstdint>

#include "isobit/arithmetic/detail/requirements.hpp"
#include "isobit/arithmetic/host_device.hpp"

// Marks the handling of rare arguments, which stays out of the caller's loop.
#define ISOBIT_RARE ISOBIT_HD inline __attribute__((noinline))

// Declares a local array of doubles. A GPU spends two instructions on a literal double each time it is used,
// but loads one from constant memory once for a whole loop.
#ifdef __CUDA_ARCH__
#define ISOBIT_COEFFICIENTS static __constant__ double
#else
#define ISOBIT_COEFFICIENTS constexpr double
#endif

namespace isobit::detail {

inline constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;
inline constexpr std::uint64_t kFractionBits = (std::uint64_t{1} << 52) - 1;
inline constexpr std::uint64_t kInfinityBits = std::uint64_t{0x7FF} << 52;
/// Adding this rounds a number below 2^51 to an integer, which then stands in the low bits of the sum.
inline constexpr double kRounder = 0x1.8p52;

template <class To, class From>
ISOBIT_INLINE To reinterpret(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(to));
  return to;
}

ISOBIT_INLINE std::uint64_t bits(double x) { return reinterpret<std::uint64_t>(x); }
ISOBIT_INLINE std::uint32_t bits(float x) { return reinterpret<std::uint32_t>(x); }
ISOBIT_INLINE double from_bits(std::uint64_t word) { return reinterpret<double>(word); }

ISOBIT_INLINE double infinity() { return from_bits(kInfinityBits); }
/// Processors disagree on the sign and payload of a NaN, so every NaN that we return is this one.
ISOBIT_INLINE double not_a_number() { return from_bits(std::uint64_t{0xFFF} << 51); }
ISOBIT_INLINE bool is_nan(double x) { return (bits(x) & ~kSignBit) > kInfinityBits; }
ISOBIT_INLINE bool sign_bit(double x) { return (bits(x) & kSignBit) != 0; }
/// For -1022 <= exponent <= 1023.
ISOBIT_INLINE double power_of_two(int exponent) {
  return from_bits(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

#ifdef __CUDA_ARCH__
ISOBIT_INLINE double fma(double a, double b, double c) { return __fma_rn(a, b, c); }
ISOBIT_INLINE double mul(double a, double b) { return __fma_rn(a, b, 0.0); }
ISOBIT_INLINE double add(double a, double b) { return __dadd_rn(a, b); }
ISOBIT_INLINE double reciprocal(double x) { return __drcp_rn(x); }
ISOBIT_INLINE double square_root(double x) { return __dsqrt_rn(x); }
ISOBIT_INLINE double magnitude(double x) { return ::fabs(x); }
ISOBIT_INLINE float magnitude(float x) { return ::fabsf(x); }
ISOBIT_INLINE double with_sign(double x, double sign) { return ::copysign(x, sign); }
ISOBIT_INLINE double choose(bool first, double a, double b) { return first ? a : b; }

ISOBIT_INLINE std::uint32_t high_word(double x) { return __double2hiint(x); }
ISOBIT_INLINE double from_high_word(std::uint32_t word) {
  return __hiloint2double(static_cast<int>(word), 0);
}
ISOBIT_INLINE double add_to_high_word(double x, std::uint64_t n) {
  return __hiloint2double(static_cast<int>(high_word(x) + static_cast<unsigned>(n)), __double2loint(x));
}

// Casts would flush subnormal floats under --ftz=true and --use_fast_math.
ISOBIT_INLINE double widen(float x) {
  double wide;
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(x));
  return wide;
}
ISOBIT_INLINE float narrow(double x) {
  float rounded;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(rounded) : "d"(x));
  return rounded;
}
#else
ISOBIT_INLINE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
/// A product that cannot be fused with a later sum. An exact zero comes out as +0.
ISOBIT_INLINE double mul(double a, double b) { return __builtin_fma(a, b, 0.0); }
/// A sum for the caller's own argument, which may be a product: nvcc would fuse even one that has other uses.
ISOBIT_INLINE double add(double a, double b) { return a + b; }
ISOBIT_INLINE double reciprocal(double x) { return 1 / x; }
ISOBIT_INLINE double square_root(double x) { return __builtin_sqrt(x); }
ISOBIT_INLINE double magnitude(double x) { return __builtin_fabs(x); }
ISOBIT_INLINE float magnitude(float x) { return __builtin_fabsf(x); }
ISOBIT_INLINE double with_sign(double x, double sign) { return __builtin_copysign(x, sign); }
/// first ? a : b, without a branch to mispredict or to stop a loop from vectorising.
ISOBIT_INLINE double choose(bool first, double a, double b) {
  return from_bits(bits(b) ^ ((bits(a) ^ bits(b)) & -static_cast<std::uint64_t>(first)));
}
/// The upper 32 bits, where the exponent starts at bit 20. Each side gets the type that its vectors hold.
ISOBIT_INLINE std::uint64_t high_word(double x) { return bits(x) >> 32; }
ISOBIT_INLINE double from_high_word(std::uint64_t word) { return from_bits(word << 32); }
ISOBIT_INLINE double add_to_high_word(double x, std::uint64_t n) { return from_bits(bits(x) + (n << 32)); }
ISOBIT_INLINE double widen(float x) { return x; }
ISOBIT_INLINE float narrow(double x) { return static_cast<float>(x); }
#endif

ISOBIT_INLINE double widen(double x) { return x; }
ISOBIT_INLINE float narrow(float x) { return x; }

/// The way to read ISOBIT_COEFFICIENTS. Read directly, nvcc would make them literals again.
ISOBIT_INLINE const double* unfolded(const double* coefficients) { return coefficients; }

/// The constant, as one of ISOBIT_COEFFICIENTS.
template <const double& Constant>
ISOBIT_INLINE double stored() {
  ISOBIT_COEFFICIENTS kStored[] = {Constant};
  return unfolded(kStored)[0];
}

/// narrow() for a value that may be a NaN.
ISOBIT_INLINE float narrow_any(double x) { return is_nan(x) ? reinterpret<float>(0x7FC00000U) : narrow(x); }

/// Whether all the conditions hold, without the branches of &&.
template <class... Conditions>
ISOBIT_INLINE bool all(Conditions... conditions) {
  return (static_cast<int>(conditions) & ...) != 0;
}

/// Whether low <= x < high, for positive bounds; false for a NaN.
ISOBIT_INLINE bool within(double x, double low, double high) {
  return bits(x) - bits(low) < bits(high) - bits(low);
}

/// Whether x is neither zero, negative, infinite nor a NaN. A comparison could flush a subnormal x.
ISOBIT_INLINE bool is_positive_finite(float x) { return bits(x) - 1 < 0x7F7FFFFF; }

/// x, negated if the top bit of `word` is set.
ISOBIT_INLINE double flipped(double x, std::uint64_t word) { return from_bits(bits(x) ^ (word & kSignBit)); }

/// 1/x to 8 bits, which is enough for a last correction and far cheaper than a division on a GPU.
ISOBIT_INLINE double rough_reciprocal(double x) {
  const double guess = from_bits(0x7FDE620000000000 - bits(x));
  return mul(guess, fma(-x, guess, 2));
}

/// c0 + c1 t + c2 t^2 + ...
template <class... Higher>
ISOBIT_INLINE double horner([[maybe_unused]] double t, double c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return c0;
  } else {
    return fma(horner(t, higher...), t, c0);
  }
}

/// c0 + c2 t + c4 t^2 + ...
template <class... Higher>
ISOBIT_INLINE double horner_of_even([[maybe_unused]] double t, double c0, [[maybe_unused]] double c1 = 0,
                                    Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return c0;
  } else {
    return fma(horner_of_even(t, higher...), t, c0);
  }
}

/// horner(), except that a long polynomial is cut into two chains that can run side by side.
template <class... Higher>
ISOBIT_INLINE double polynomial(double t, double c0, double c1, Higher... higher) {
  if constexpr (sizeof...(higher) < 7) {
    return horner(t, c0, c1, higher...);
  } else {
    const double square = mul(t, t);
    return fma(fma(horner_of_even(square, higher...), t, horner_of_even(square, c1, higher...)), t, c0);
  }
}

struct WideProduct {
  std::uint64_t high, low;
};

ISOBIT_INLINE WideProduct multiply_wide(std::uint64_t a, std::uint64_t b) {
#if defined(__CUDA_ARCH__)
  return {__umul64hi(a, b), a * b};
#elif defined(__SIZEOF_INT128__)
  return {static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b) >> 64), a * b};
#else
  const std::uint64_t half = 0xFFFFFFFF;
  const std::uint64_t first = (a >> 32) * (b & half) + (((a & half) * (b & half)) >> 32);
  const std::uint64_t second = (a & half) * (b >> 32) + (first & half);
  return {(a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), a * b};
#endif
}

}  // namespace isobit::detail
