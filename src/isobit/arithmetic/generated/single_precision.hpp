// Written by scripts/generate/elementary.py.
#pragma once

#include "isobit/arithmetic/detail/pair.hpp"

namespace isobit::detail {

/// (2^t - 1) / t, to 31 bits.
ISOBIT_INLINE double exp2m1_ratio(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.62e42fefc7e37p-1, 0x1.ebfbe037858cap-3, 0x1.c6b08c8e4f94ep-5,
                                   0x1.ff95p-17};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2], 0x1.3b2a2p-7, 0x1.5d88fp-10, 0x1.44407p-13, c[3]);
}

/// cosh(r ln 2) at t = r^2, to 33 bits.
ISOBIT_INLINE double cosh2_even(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.ffffffffdf776p-1, 0x1.ebfbe08d1056fp-3, 0x1.446c9p-13};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], 0x1.3b29ep-7, c[2]);
}

/// sinh(r ln 2) / r at t = r^2, to 36 bits.
ISOBIT_INLINE double sinh2_ratio(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.62e42fef97d7cp-1, 0x1.c6b08db139142p-5, 0x1.00c18p-16};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], 0x1.5d877p-10, c[2]);
}

/// log2(1 + t) / t, to 32 bits.
ISOBIT_INLINE double log2p1_ratio(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.715476537748ep+0, -0x1.7154766fd26ep-1, 0x1.ec709a5a91c64p-2,
                                   -0x1.71543c3c2628cp-2, -0x1.4ec39p-4};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2], c[3], 0x1.2777ap-2, -0x1.ec8cp-3, 0x1.a5fbbp-3, -0x1.6eb64p-3,
                    0x1.47008p-3, -0x1.428eep-3, 0x1.36a33p-3, c[4]);
}

/// log(1 + t) / t after reduce_log, to 43 bits.
ISOBIT_INLINE double log1p_ratio(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {-0x1.fffffffee4179p-2, 0x1.555555546d766p-2, 0x1.999cep-3};
  const double* c = unfolded(kStored);
  return polynomial(t, 0x1p+0, c[0], c[1], -0x1.0001fp-2, c[2]);
}

/// sin(r) / r at t = r^2, r <= pi/2, to 35 bits.
ISOBIT_INLINE double sin_ratio(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.ffffffffc2b2ap-1, -0x1.5555553fad3bbp-3, 0x1.11110b466bdedp-7,
                                   -0x1.99f89p-26};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2], -0x1.a017ap-13, 0x1.716abp-19, c[3]);
}

/// cos(r) at t = r^2, r <= pi/4, to 33 bits.
ISOBIT_INLINE double octant_cos(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.ffffffff88affp-1, -0x1.ffffffb685bf2p-2, 0x1.55553876ffefbp-5,
                                   0x1.98e06p-16};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2], -0x1.6c06dp-10, c[3]);
}

/// asin(r) / r at t = r^2, r <= 1/2, to 33 bits.
ISOBIT_INLINE double asin_ratio(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.ffffffff4bbe5p-1, 0x1.555556a0ffbd1p-3, 0x1.1d4b7p-5};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], 0x1.33329p-4, 0x1.6dddfp-5, 0x1.ed22bp-6, 0x1.9441fp-6, 0x1.e09b9p-8,
                    c[2]);
}

/// atan(r) / r at t = r^2, r <= 1, to 33 bits.
ISOBIT_INLINE double atan_ratio(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.ffffffff12c33p-1,  -0x1.555553e1e0ebbp-2, 0x1.999916499a76dp-3,
                                   -0x1.24887d0a4b2e4p-3, 0x1.c656157200fa7p-4,  -0x1.5e012p-11};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2], c[3], c[4], -0x1.6fa2p-4, 0x1.2836ep-4, -0x1.ba8a8p-5, 0x1.15ba5p-5,
                    -0x1.043f6p-6, 0x1.37ac4p-8, c[5]);
}

/// erf(r) / r at t = r^2 - 8, to 31 bits.
ISOBIT_INLINE double erf_ratio(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.6a0407828da06p-2,   -0x1.69a0cd1c5c517p-6,  0x1.0dabae1057d1ap-9,
                                   -0x1.b92e769bc90c9p-13, 0x1.717f29dfee52bp-16,  -0x1.32180de28c865p-19,
                                   0x1.ea94d5bd23377p-23,  -0x1.76c3f6006dc2ap-26, 0x1.0ee124d969e82p-29,
                                   0x1.6493bp-68};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], -0x1.71786p-33, 0x1.d5f16p-37,
                    -0x1.137d3p-40, 0x1.3d82fp-44, -0x1.7a039p-48, 0x1.5edf9p-52, -0x1.651a5p-57,
                    0x1.be102p-61, -0x1.fd342p-64, c[9]);
}

}  // namespace isobit::detail
