#pragma once

// Errors of the elementary functions in units in the last place, with MPFR as the judge.

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "arithmetic/functions.hpp"

namespace isobit::test {

template <class T>
struct JudgedFunction {
  const char* name;
  double low, high;
  T (*ours)(T, T);
  int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
};

template <class T>
std::vector<JudgedFunction<T>> judged_functions() {
#define UNARY(name, Class, low, high)                        \
  {#name, low, high, [](T x, T) { return isobit::name(x); }, \
   [](mpfr_ptr to, mpfr_srcptr x, mpfr_srcptr, mpfr_rnd_t mode) { return mpfr_##name(to, x, mode); }},
#define BINARY(name, Class, low, high) {#name, low, high, isobit::name<T, T>, mpfr_##name},
  return {ISOBIT_UNARY_FUNCTIONS(UNARY) ISOBIT_BINARY_FUNCTIONS(BINARY)};
#undef UNARY
#undef BINARY
}

/// Infinite where the result has the wrong sign, or should or should not be a NaN, an infinity or exactly
/// zero.
template <class T>
double ulp_error(const JudgedFunction<T>& function, T x, T y) {
  using Limits = std::numeric_limits<T>;
  constexpr double kWrong = std::numeric_limits<double>::infinity();
  MPFR_DECL_INIT(exact_x, 53);
  MPFR_DECL_INIT(exact_y, 53);
  MPFR_DECL_INIT(exact, 100);
  mpfr_set_d(exact_x, x, MPFR_RNDN);
  mpfr_set_d(exact_y, y, MPFR_RNDN);
  function.exact(exact, exact_x, exact_y, MPFR_RNDN);
  const T ours = function.ours(x, y);
  const T nearest = sizeof(T) == 4 ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
  if (std::isnan(nearest)) return detail::bits(ours) == detail::bits(Limits::quiet_NaN()) ? 0 : kWrong;
  if (std::isnan(ours) || std::signbit(ours) != std::signbit(nearest)) return kWrong;
  if (std::isinf(nearest) || mpfr_zero_p(exact)) return ours == nearest ? 0 : kWrong;
  const long ulp = std::max<long>(mpfr_get_exp(exact), Limits::min_exponent) - Limits::digits;
  mpfr_sub_d(exact, exact, ours, MPFR_RNDN);
  mpfr_mul_2si(exact, exact, -ulp, MPFR_RNDN);
  return std::abs(mpfr_get_d(exact, MPFR_RNDN));
}

template <class T>
struct WorstError {
  double ulps = 0;
  Arguments<T> at{};
};

template <class T>
WorstError<T> worst_error(const JudgedFunction<T>& function, std::uint32_t count) {
  WorstError<T> worst;
  for (std::uint32_t index = 0; index < count; ++index) {
    const Arguments<T> at = arguments<T>(index, function.low, function.high);
    const double ulps = ulp_error(function, at.x, at.y);
    if (ulps > worst.ulps) worst = {ulps, at};
  }
  return worst;
}

}  // namespace isobit::test
