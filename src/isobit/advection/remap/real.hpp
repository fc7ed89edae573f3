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

/// A Real of this size at any double's address. Unlike memcpy, it tells the compiler that only doubles
/// change.
template <std::size_t kBytes>
struct Unaligned {
  using Type = double;
};

inline constexpr int kLanes = 4;

#ifndef __CUDACC__
using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));

template <>
struct Unaligned<sizeof(Lanes)> {
  using Type [[gnu::vector_size(sizeof(Lanes)), gnu::aligned(sizeof(double))]] = double;
};

// GCC needs telling; Clang makes the same of the loops below.
#if defined(__FMA__) && !defined(__clang__)
ISOBIT_INLINE Lanes fused(Lanes a, Lanes b, Lanes c) { return __builtin_ia32_vfmaddpd256(a, b, c); }
ISOBIT_INLINE Lanes rounded_down(Lanes a) {
  constexpr int kDownQuietly = 9;
  return __builtin_ia32_roundpd256(a, kDownQuietly);
}
ISOBIT_INLINE bool all(decltype(Lanes{} < Lanes{}) holds) {
  return __builtin_ia32_movmskpd256(reinterpret_cast<Lanes>(holds)) == 15;
}
#else
ISOBIT_INLINE Lanes fused(Lanes a, Lanes b, Lanes c) {
  for (int lane = 0; lane < kLanes; ++lane) c[lane] = std::fma(a[lane], b[lane], c[lane]);
  return c;
}
ISOBIT_INLINE Lanes rounded_down(Lanes a) {
  for (int lane = 0; lane < kLanes; ++lane) a[lane] = std::floor(a[lane]);
  return a;
}
ISOBIT_INLINE bool all(decltype(Lanes{} < Lanes{}) holds) {
  return (holds[0] & holds[1] & holds[2] & holds[3]) != 0;
}
#endif
#endif

ISOBIT_INLINE bool all(bool holds) { return holds; }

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
ISOBIT_INLINE Real clamped(Real value, Real low, Real high) {
  return lesser(high, greater(low, value));
}

/// Neighbouring values along a line.
template <class Real, int kCount>
struct Window {
  Real values[kCount];
  ISOBIT_INLINE Real& operator[](int n) { return values[n]; }
  ISOBIT_INLINE const Real& operator[](int n) const { return values[n]; }
};

}  // namespace isobit::advection
