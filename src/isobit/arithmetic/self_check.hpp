#pragma once

// A run-time test for what no macro reveals: a rounding mode, flushing, or a compiler that rewrites formulas.

#include "isobit/arithmetic/elementary.hpp"

namespace isobit {
namespace detail {

/// A value that the compiler cannot see through.
template <class T>
ISOBIT_INLINE T hidden(T value) {
  const volatile T copy = value;
  return copy;
}

template <class T>
ISOBIT_INLINE std::uint64_t digest_of_functions(T x, T y) {
  const T results[] = {isobit::exp(x),      isobit::exp2(x),     isobit::expm1(x), isobit::log(y),
                       isobit::log2(y),     isobit::log10(y),    isobit::log1p(y), isobit::pow(y, x),
                       isobit::cbrt(x),     isobit::hypot(x, y), isobit::sin(x),   isobit::cos(x),
                       isobit::tan(x),      isobit::asin(y),     isobit::acos(y),  isobit::atan(x),
                       isobit::atan2(x, y), isobit::sinh(x),     isobit::cosh(x),  isobit::tanh(x),
                       isobit::erf(x)};
  std::uint64_t digest = 0;
  for (const T result : results) digest = (digest ^ (digest >> 31) ^ bits(result)) * 0x9E3779B97F4A7C15;
  return digest;
}

ISOBIT_INLINE std::uint64_t digest_of_functions() {
  std::uint64_t digest = 0;
  for (int i = hidden(-16); i < 16; ++i) {
    const double x = mul(i * i * i, 0.003);
    const double y = mul(i + 16, 0.031);
    digest = 3 * digest + digest_of_functions(x, y) + digest_of_functions(narrow(x), narrow(y));
  }
  return digest;
}

}  // namespace detail

/// Null if isobit's arithmetic gives its promised bits here; otherwise the cause and the cure.
///
/// "Here" is the calling thread, on the host or in a kernel, with the flags of the calling file. That is why
/// each file gets its own copy. It takes a few microseconds.
[[maybe_unused]] static ISOBIT_HD const char* self_check() {
  using detail::bits;
  using detail::hidden;
  const double one = hidden(1.0);
  const double tiny = hidden(0x1p-60);
  if (hidden(one + tiny) != 1 || hidden(one - tiny) != 1) {
    return "the rounding mode is not to nearest; restore it with fesetround(FE_TONEAREST)";
  }
  if (bits(hidden(hidden(0x1p-1074) + hidden(0x1p-1074))) != 2 ||
      bits(hidden(detail::narrow(hidden(0x1p-149)))) != 1) {
    return "subnormal numbers are flushed to zero; link the program and its libraries without fast math";
  }
  if ((one + tiny) - one != 0)
    return "sums are reordered or kept in extended precision; add -fno-fast-math, and on x86 -msse2 "
           "-mfpmath=sse";
  const double nan = hidden(detail::not_a_number());
  if (hidden(3.0) / 10 != 0.3 || bits(hidden(hidden(-0.0) + 0.0)) != 0 || nan < 1 || nan >= 1) {
    return "the compiler rewrites divisions, or ignores signed zeros or NaNs; add -fno-fast-math";
  }
  if (detail::digest_of_functions() != 0xB7BBDBBC13384018) {
    return "the elementary functions give other bits than they should; suspect the compiler, or the C "
           "library's fma";
  }
  return nullptr;
}

}  // namespace isobit
