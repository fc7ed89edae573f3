#pragma once

#include <array>
#include <cmath>

#include "isobit/arithmetic/host_device.hpp"

// The scheme is written once for a `Real`, which is one double or, on a CPU, several side by side.
// Each lane of the latter rounds exactly as a double does.

#define ISOBIT_OUT_OF_LINE ISOBIT_HD inline __attribute__((noinline))
#define ISOBIT_INLINED __attribute__((always_inline))  // for a lambda
#ifdef __CUDA_ARCH__
#define ISOBIT_UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define ISOBIT_UNROLLED
#else
#define ISOBIT_UNROLLED _Pragma("GCC unroll 16")
#endif

namespace isobit::advection {

ISOBIT_INLINE double fused(double a, double b, double c) { return std::fma(a, b, c); }
ISOBIT_INLINE double rounded_down(double a) { return std::floor(a); }

ISOBIT_INLINE bool all(bool holds) { return holds; }

/// A Real of this size at any double's address. Unlike memcpy, it tells the compiler that only doubles
/// change.
template <std::size_t kBytes>
struct Unaligned {
  using Type = double;
};

#ifndef __CUDACC__
using FourLanes = double __attribute__((vector_size(4 * sizeof(double))));
using EightLanes = double __attribute__((vector_size(8 * sizeof(double))));

template <class Real>
inline constexpr int kLanesOf = sizeof(Real) / sizeof(double);

template <>
struct Unaligned<sizeof(FourLanes)> {
  using Type [[gnu::vector_size(sizeof(FourLanes)), gnu::aligned(sizeof(double))]] = double;
};
template <>
struct Unaligned<sizeof(EightLanes)> {
  using Type [[gnu::vector_size(sizeof(EightLanes)), gnu::aligned(sizeof(double))]] = double;
};

template <class Lanes>
ISOBIT_INLINE Lanes fused(Lanes a, Lanes b, Lanes c) {
  for (int lane = 0; lane < kLanesOf<Lanes>; ++lane) c[lane] = std::fma(a[lane], b[lane], c[lane]);
  return c;
}
template <class Lanes>
ISOBIT_INLINE Lanes rounded_down(Lanes a) {
  for (int lane = 0; lane < kLanesOf<Lanes>; ++lane) a[lane] = std::floor(a[lane]);
  return a;
}
template <class Truths>
ISOBIT_INLINE bool all(Truths holds) {
  for (int lane = 1; lane < kLanesOf<Truths>; ++lane) holds[0] &= holds[lane];
  return holds[0] != 0;
}

// GCC needs telling; Clang makes the same of the loops above.
#ifndef __clang__
inline constexpr int kDownQuietly = 9;
#ifdef __FMA__
ISOBIT_INLINE FourLanes fused(FourLanes a, FourLanes b, FourLanes c) {
  return __builtin_ia32_vfmaddpd256(a, b, c);
}
ISOBIT_INLINE FourLanes rounded_down(FourLanes a) { return __builtin_ia32_roundpd256(a, kDownQuietly); }
ISOBIT_INLINE bool all(decltype(FourLanes{} < FourLanes{}) holds) {
  return __builtin_ia32_movmskpd256(reinterpret_cast<FourLanes>(holds)) == 0xf;
}
#endif
#ifdef __AVX512DQ__
inline constexpr int kUsualRounding = 4;
ISOBIT_INLINE EightLanes fused(EightLanes a, EightLanes b, EightLanes c) {
  return __builtin_ia32_vfmaddpd512_mask(a, b, c, 0xff, kUsualRounding);
}
ISOBIT_INLINE EightLanes rounded_down(EightLanes a) {
  return __builtin_ia32_rndscalepd_mask(a, kDownQuietly, a, 0xff, kUsualRounding);
}
ISOBIT_INLINE bool all(decltype(EightLanes{} < EightLanes{}) holds) {
  using Words = long long __attribute__((vector_size(sizeof(EightLanes))));
  return __builtin_ia32_cvtq2mask512(reinterpret_cast<Words>(holds)) == 0xff;
}
#endif
#endif
#endif

template <class Real>
ISOBIT_INLINE Real load(const double* address) {
  return *reinterpret_cast<const typename Unaligned<sizeof(Real)>::Type*>(address);
}
template <class Real>
ISOBIT_INLINE void store(double* address, Real value) {
  *reinterpret_cast<typename Unaligned<sizeof(Real)>::Type*>(address) = value;
}

template <class Real>
ISOBIT_INLINE Real splat(double value) {
  return value - Real{};
}
template <class Real>
ISOBIT_INLINE Real lesser(Real a, Real b) {
  return a < b ? a : b;
}
template <class Real>
ISOBIT_INLINE Real greater(Real a, Real b) {
  return a > b ? a : b;
}
template <class Real>
ISOBIT_INLINE Real magnitude(Real value) {
  return greater(-value, value);
}
template <class Real>
ISOBIT_INLINE Real clamped(Real value, Real low, Real high) {
  return lesser(high, greater(low, value));
}

template <class Remap, class Real = double>
using CutOf = typename Remap::template Cut<Real>;

/// Neighbouring values along a line.
template <class Real, int kCount>
struct Window {
  Real values[kCount];
  ISOBIT_INLINE Real& operator[](int n) { return values[n]; }
  ISOBIT_INLINE const Real& operator[](int n) const { return values[n]; }
};

}  // namespace isobit::advection
