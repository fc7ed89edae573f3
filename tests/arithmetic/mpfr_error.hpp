#pragma once

// Errors of the elementary functions in units in the last place, with MPFR as the judge.

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "arithmetic/functions.hpp"

namespace isobit::test {

inline void call_exactly(int function, mpfr_ptr result, double x, double y) {
  MPFR_DECL_INIT(exact_x, 53);
  MPFR_DECL_INIT(exact_y, 53);
  mpfr_set_d(exact_x, x, MPFR_RNDN);
  mpfr_set_d(exact_y, y, MPFR_RNDN);
#define UNARY(name, low, high) \
  if (function-- == 0) mpfr_##name(result, exact_x, MPFR_RNDN);
#define BINARY(name, low, high) \
  if (function-- == 0) mpfr_##name(result, exact_x, exact_y, MPFR_RNDN);
  ISOBIT_FUNCTIONS(UNARY, BINARY)
#undef UNARY
#undef BINARY
}

/// Infinite if the result has the wrong sign, or is wrong about being a NaN, an infinity or an exact zero.
template <class T>
double ulp_error(int function, T x, T y) {
  using Limits = std::numeric_limits<T>;
  constexpr double kWrong = std::numeric_limits<double>::infinity();
  MPFR_DECL_INIT(exact, 100);
  call_exactly(function, exact, x, y);
  const T ours = call(function, x, y);
  const T nearest = sizeof(T) == 4 ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
  if (std::isnan(nearest)) return detail::bits(ours) == detail::bits(Limits::quiet_NaN()) ? 0 : kWrong;
  if (std::isnan(ours) || std::signbit(ours) != std::signbit(nearest)) return kWrong;
  if (std::isinf(nearest) || mpfr_zero_p(exact)) return ours == nearest ? 0 : kWrong;
  const long ulp = std::max<long>(mpfr_get_exp(exact), Limits::min_exponent) - Limits::digits;
  mpfr_sub_d(exact, exact, ours, MPFR_RNDN);
  mpfr_mul_2si(exact, exact, -ulp, MPFR_RNDN);
  return std::abs(mpfr_get_d(exact, MPFR_RNDN));
}

struct WorstError {
  double ulps = 0;
  double x = 0, y = 0;
};

template <class T>
WorstError worst_error(int function, std::uint32_t count) {
  WorstError worst;
  for (std::uint32_t index = 0; index < count; ++index) {
    const Arguments<T> at = arguments<T>(index, kFunctions[function].low, kFunctions[function].high);
    const double ulps = ulp_error(function, at.x, at.y);
    if (ulps > worst.ulps) worst = {ulps, at.x, at.y};
  }
  return worst;
}

}  // namespace isobit::test
