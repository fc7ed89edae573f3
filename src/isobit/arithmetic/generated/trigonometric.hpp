// Written by scripts/generate/elementary.py.
#pragma once

#include "isobit/arithmetic/detail/pair.hpp"

namespace isobit::detail {

inline constexpr double kTrigStepsPerUnit = 0x1.45f306dc9c883p+4;
inline constexpr double kTrigStep1 = 0x1.921fb54442d18p-5;
inline constexpr double kTrigStep2 = 0x1.1a62634p-59;
inline constexpr double kTrigStep3 = -0x1.d747f23e32ed7p-88;

/// (sin(r) - r) / r^3 at t = r^2; the function that it serves gets 67 bits.
ISOBIT_INLINE double sin_rest(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {-0x1.5555555555551p-3, 0x1.111111106c748p-7, -0x1.a01841582babbp-13};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2]);
}

/// (cos(r) - 1) / r^2 at t = r^2; the function that it serves gets 64 bits.
ISOBIT_INLINE double cos_rest(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {-0x1.fffffffffffedp-2, 0x1.55555553e7846p-5, -0x1.6c14cb88391adp-10};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2]);
}

/// sin(j pi/64)
ISOBIT_INLINE const Pair* sin_table() {
  alignas(128) static constexpr Pair kTable[] = {{0.0, 0.0},
                                                 {0x1.91f65f10dd814p-5, -0x1.912bd0d569a9p-61},
                                                 {0x1.917a6bc29b42cp-4, -0x1.e2718d26ed688p-60},
                                                 {0x1.2c8106e8e613ap-3, 0x1.13000a89a11ep-58},
                                                 {0x1.8f8b83c69a60bp-3, -0x1.26d19b9ff8d82p-57},
                                                 {0x1.f19f97b215f1bp-3, -0x1.42deef11da2c4p-57},
                                                 {0x1.294062ed59f06p-2, -0x1.5d28da2c4612dp-56},
                                                 {0x1.58f9a75ab1fddp-2, -0x1.efdc0d58cf62p-62},
                                                 {0x1.87de2a6aea963p-2, -0x1.72cedd3d5a61p-57},
                                                 {0x1.b5d1009e15ccp-2, 0x1.5b362cb974183p-57},
                                                 {0x1.e2b5d3806f63bp-2, 0x1.e0d891d3c6841p-58},
                                                 {0x1.073879922ffeep-1, -0x1.a5a014347406cp-55},
                                                 {0x1.1c73b39ae68c8p-1, 0x1.b25dd267f66p-55},
                                                 {0x1.30ff7fce17035p-1, -0x1.efcc626f74a6fp-57},
                                                 {0x1.44cf325091dd6p-1, 0x1.8076a2cfdc6b3p-57},
                                                 {0x1.57d69348cecap-1, -0x1.75720992bfbb2p-55},
                                                 {0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55},
                                                 {0x1.7b5df226aafafp-1, -0x1.0f537acdf0ad7p-56},
                                                 {0x1.8bc806b151741p-1, -0x1.2c5e12ed1336dp-55},
                                                 {0x1.9b3e047f38741p-1, -0x1.30ee286712474p-55},
                                                 {0x1.a9b66290ea1a3p-1, 0x1.9f630e8b6dac8p-60},
                                                 {0x1.b728345196e3ep-1, -0x1.bc69f324e6d61p-55},
                                                 {0x1.c38b2f180bdb1p-1, -0x1.6e0b1757c8d07p-56},
                                                 {0x1.ced7af43cc773p-1, -0x1.e7b6bb5ab58aep-58},
                                                 {0x1.d906bcf328d46p-1, 0x1.457e610231ac2p-56},
                                                 {0x1.e212104f686e5p-1, -0x1.014c76c126527p-55},
                                                 {0x1.e9f4156c62ddap-1, 0x1.760b1e2e3f81ep-55},
                                                 {0x1.f0a7efb9230d7p-1, 0x1.52c7adc6b4989p-56},
                                                 {0x1.f6297cff75cbp-1, 0x1.562172a361fd3p-56},
                                                 {0x1.fa7557f08a517p-1, -0x1.7a0a8ca13571fp-55},
                                                 {0x1.fd88da3d12526p-1, -0x1.87df6378811c7p-55},
                                                 {0x1.ff621e3796d7ep-1, -0x1.c57bc2e24aa15p-57},
                                                 {0x1p+0, 0.0},
                                                 {0x1.ff621e3796d7ep-1, -0x1.c57bc2e24aa15p-57},
                                                 {0x1.fd88da3d12526p-1, -0x1.87df6378811c7p-55},
                                                 {0x1.fa7557f08a517p-1, -0x1.7a0a8ca13571fp-55},
                                                 {0x1.f6297cff75cbp-1, 0x1.562172a361fd3p-56},
                                                 {0x1.f0a7efb9230d7p-1, 0x1.52c7adc6b4989p-56},
                                                 {0x1.e9f4156c62ddap-1, 0x1.760b1e2e3f81ep-55},
                                                 {0x1.e212104f686e5p-1, -0x1.014c76c126527p-55},
                                                 {0x1.d906bcf328d46p-1, 0x1.457e610231ac2p-56},
                                                 {0x1.ced7af43cc773p-1, -0x1.e7b6bb5ab58aep-58},
                                                 {0x1.c38b2f180bdb1p-1, -0x1.6e0b1757c8d07p-56},
                                                 {0x1.b728345196e3ep-1, -0x1.bc69f324e6d61p-55},
                                                 {0x1.a9b66290ea1a3p-1, 0x1.9f630e8b6dac8p-60},
                                                 {0x1.9b3e047f38741p-1, -0x1.30ee286712474p-55},
                                                 {0x1.8bc806b151741p-1, -0x1.2c5e12ed1336dp-55},
                                                 {0x1.7b5df226aafafp-1, -0x1.0f537acdf0ad7p-56},
                                                 {0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55},
                                                 {0x1.57d69348cecap-1, -0x1.75720992bfbb2p-55},
                                                 {0x1.44cf325091dd6p-1, 0x1.8076a2cfdc6b3p-57},
                                                 {0x1.30ff7fce17035p-1, -0x1.efcc626f74a6fp-57},
                                                 {0x1.1c73b39ae68c8p-1, 0x1.b25dd267f66p-55},
                                                 {0x1.073879922ffeep-1, -0x1.a5a014347406cp-55},
                                                 {0x1.e2b5d3806f63bp-2, 0x1.e0d891d3c6841p-58},
                                                 {0x1.b5d1009e15ccp-2, 0x1.5b362cb974183p-57},
                                                 {0x1.87de2a6aea963p-2, -0x1.72cedd3d5a61p-57},
                                                 {0x1.58f9a75ab1fddp-2, -0x1.efdc0d58cf62p-62},
                                                 {0x1.294062ed59f06p-2, -0x1.5d28da2c4612dp-56},
                                                 {0x1.f19f97b215f1bp-3, -0x1.42deef11da2c4p-57},
                                                 {0x1.8f8b83c69a60bp-3, -0x1.26d19b9ff8d82p-57},
                                                 {0x1.2c8106e8e613ap-3, 0x1.13000a89a11ep-58},
                                                 {0x1.917a6bc29b42cp-4, -0x1.e2718d26ed688p-60},
                                                 {0x1.91f65f10dd814p-5, -0x1.912bd0d569a9p-61},
                                                 {0.0, 0.0},
                                                 {-0x1.91f65f10dd814p-5, 0x1.912bd0d569a9p-61},
                                                 {-0x1.917a6bc29b42cp-4, 0x1.e2718d26ed688p-60},
                                                 {-0x1.2c8106e8e613ap-3, -0x1.13000a89a11ep-58},
                                                 {-0x1.8f8b83c69a60bp-3, 0x1.26d19b9ff8d82p-57},
                                                 {-0x1.f19f97b215f1bp-3, 0x1.42deef11da2c4p-57},
                                                 {-0x1.294062ed59f06p-2, 0x1.5d28da2c4612dp-56},
                                                 {-0x1.58f9a75ab1fddp-2, 0x1.efdc0d58cf62p-62},
                                                 {-0x1.87de2a6aea963p-2, 0x1.72cedd3d5a61p-57},
                                                 {-0x1.b5d1009e15ccp-2, -0x1.5b362cb974183p-57},
                                                 {-0x1.e2b5d3806f63bp-2, -0x1.e0d891d3c6841p-58},
                                                 {-0x1.073879922ffeep-1, 0x1.a5a014347406cp-55},
                                                 {-0x1.1c73b39ae68c8p-1, -0x1.b25dd267f66p-55},
                                                 {-0x1.30ff7fce17035p-1, 0x1.efcc626f74a6fp-57},
                                                 {-0x1.44cf325091dd6p-1, -0x1.8076a2cfdc6b3p-57},
                                                 {-0x1.57d69348cecap-1, 0x1.75720992bfbb2p-55},
                                                 {-0x1.6a09e667f3bcdp-1, 0x1.bdd3413b26456p-55},
                                                 {-0x1.7b5df226aafafp-1, 0x1.0f537acdf0ad7p-56},
                                                 {-0x1.8bc806b151741p-1, 0x1.2c5e12ed1336dp-55},
                                                 {-0x1.9b3e047f38741p-1, 0x1.30ee286712474p-55},
                                                 {-0x1.a9b66290ea1a3p-1, -0x1.9f630e8b6dac8p-60},
                                                 {-0x1.b728345196e3ep-1, 0x1.bc69f324e6d61p-55},
                                                 {-0x1.c38b2f180bdb1p-1, 0x1.6e0b1757c8d07p-56},
                                                 {-0x1.ced7af43cc773p-1, 0x1.e7b6bb5ab58aep-58},
                                                 {-0x1.d906bcf328d46p-1, -0x1.457e610231ac2p-56},
                                                 {-0x1.e212104f686e5p-1, 0x1.014c76c126527p-55},
                                                 {-0x1.e9f4156c62ddap-1, -0x1.760b1e2e3f81ep-55},
                                                 {-0x1.f0a7efb9230d7p-1, -0x1.52c7adc6b4989p-56},
                                                 {-0x1.f6297cff75cbp-1, -0x1.562172a361fd3p-56},
                                                 {-0x1.fa7557f08a517p-1, 0x1.7a0a8ca13571fp-55},
                                                 {-0x1.fd88da3d12526p-1, 0x1.87df6378811c7p-55},
                                                 {-0x1.ff621e3796d7ep-1, 0x1.c57bc2e24aa15p-57},
                                                 {-0x1p+0, 0.0},
                                                 {-0x1.ff621e3796d7ep-1, 0x1.c57bc2e24aa15p-57},
                                                 {-0x1.fd88da3d12526p-1, 0x1.87df6378811c7p-55},
                                                 {-0x1.fa7557f08a517p-1, 0x1.7a0a8ca13571fp-55},
                                                 {-0x1.f6297cff75cbp-1, -0x1.562172a361fd3p-56},
                                                 {-0x1.f0a7efb9230d7p-1, -0x1.52c7adc6b4989p-56},
                                                 {-0x1.e9f4156c62ddap-1, -0x1.760b1e2e3f81ep-55},
                                                 {-0x1.e212104f686e5p-1, 0x1.014c76c126527p-55},
                                                 {-0x1.d906bcf328d46p-1, -0x1.457e610231ac2p-56},
                                                 {-0x1.ced7af43cc773p-1, 0x1.e7b6bb5ab58aep-58},
                                                 {-0x1.c38b2f180bdb1p-1, 0x1.6e0b1757c8d07p-56},
                                                 {-0x1.b728345196e3ep-1, 0x1.bc69f324e6d61p-55},
                                                 {-0x1.a9b66290ea1a3p-1, -0x1.9f630e8b6dac8p-60},
                                                 {-0x1.9b3e047f38741p-1, 0x1.30ee286712474p-55},
                                                 {-0x1.8bc806b151741p-1, 0x1.2c5e12ed1336dp-55},
                                                 {-0x1.7b5df226aafafp-1, 0x1.0f537acdf0ad7p-56},
                                                 {-0x1.6a09e667f3bcdp-1, 0x1.bdd3413b26456p-55},
                                                 {-0x1.57d69348cecap-1, 0x1.75720992bfbb2p-55},
                                                 {-0x1.44cf325091dd6p-1, -0x1.8076a2cfdc6b3p-57},
                                                 {-0x1.30ff7fce17035p-1, 0x1.efcc626f74a6fp-57},
                                                 {-0x1.1c73b39ae68c8p-1, -0x1.b25dd267f66p-55},
                                                 {-0x1.073879922ffeep-1, 0x1.a5a014347406cp-55},
                                                 {-0x1.e2b5d3806f63bp-2, -0x1.e0d891d3c6841p-58},
                                                 {-0x1.b5d1009e15ccp-2, -0x1.5b362cb974183p-57},
                                                 {-0x1.87de2a6aea963p-2, 0x1.72cedd3d5a61p-57},
                                                 {-0x1.58f9a75ab1fddp-2, 0x1.efdc0d58cf62p-62},
                                                 {-0x1.294062ed59f06p-2, 0x1.5d28da2c4612dp-56},
                                                 {-0x1.f19f97b215f1bp-3, 0x1.42deef11da2c4p-57},
                                                 {-0x1.8f8b83c69a60bp-3, 0x1.26d19b9ff8d82p-57},
                                                 {-0x1.2c8106e8e613ap-3, -0x1.13000a89a11ep-58},
                                                 {-0x1.917a6bc29b42cp-4, 0x1.e2718d26ed688p-60},
                                                 {-0x1.91f65f10dd814p-5, 0x1.912bd0d569a9p-61}};
  return kTable;
}

/// The bits of 1 / (2 pi), after a word of zeros
ISOBIT_INLINE const std::uint64_t* turns_per_radian() {
  alignas(128) static constexpr std::uint64_t kTable[] = {
      0x0000000000000000, 0x28BE60DB9391054A, 0x7F09D5F47D4D3770, 0x36D8A5664F10E410, 0x7F9458EAF7AEF158,
      0x6DC91B8E909374B8, 0x01924BBA82746487, 0x3F877AC72C4A69CF, 0xBA208D7D4BAED121, 0x3A671C09AD17DF90,
      0x4E64758E60D4CE7D, 0x272117E2EF7E4A0E, 0xC7FE25FFF7816603, 0xFBCBC462D6829B47, 0xDB4D9FB3C9F2C26D,
      0xD3D18FD9A797FA8B, 0x5D49EEB1FAF97C5E, 0xCF41CE7DE294A4BA, 0x9AFED7EC47E35742, 0x1580CC11BF1EDAEA};
  return kTable;
}

}  // namespace isobit::detail
