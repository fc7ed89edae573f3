#pragma once

// Makes an unchanged C++17 or CUDA program use isobit's elementary functions. Force it in first:
//
//     -I ISOBIT/src -include isobit/arithmetic/replace_math.hpp
//
// From here on exp, std::exp and expf are other names for isobit::exp, and so on for all the functions and
// for sincos. A program's own variables and members with those names are renamed throughout, which does no
// harm unless a library that was compiled without this header defines them.

#if !defined(__cplusplus) || __cplusplus < 201703L
#error "isobit's elementary functions need C++17 or later"
#endif

#include <math.h>

#include <cmath>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::detail {

template <class... Arguments>
inline constexpr bool kAreReplaced = ((std::is_arithmetic_v<Arguments> && sizeof(Arguments) <= 8) && ...);

template <class... Arguments>
using IfReplaced = std::enable_if_t<kAreReplaced<Arguments...>, Real<Arguments...>>;

/// Long doubles stay with the C library.
template <class... Arguments>
using IfKept =
    std::enable_if_t<(std::is_arithmetic_v<Arguments> && ...) && !kAreReplaced<Arguments...>, long double>;

}  // namespace isobit::detail

// g++ lets programs write constexpr double pi = std::acos(-1.0), and they must go on compiling.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define ISOBIT_REPLACEMENT constexpr
#define ISOBIT_CALL(name, ...) \
  (__builtin_is_constant_evaluated() ? std::name(__VA_ARGS__) : isobit::name(__VA_ARGS__))
#else
#define ISOBIT_REPLACEMENT ISOBIT_HD inline
#define ISOBIT_CALL(name, ...) isobit::name(__VA_ARGS__)
#endif

#define ISOBIT_REPLACE_ANY(name)                                                              \
  template <class... Arguments>                                                               \
  ISOBIT_REPLACEMENT isobit::detail::IfReplaced<Arguments...> isobit_##name(Arguments... x) { \
    return ISOBIT_CALL(name, static_cast<isobit::detail::Real<Arguments...>>(x)...);          \
  }                                                                                           \
  template <class... Arguments>                                                               \
  constexpr isobit::detail::IfKept<Arguments...> isobit_##name(Arguments... x) {              \
    return std::name(x...);                                                                   \
  }                                                                                           \
  namespace std {                                                                             \
  using ::isobit_##name, ::isobit_##name##f;                                                  \
  }                                                                                           \
  namespace isobit {                                                                          \
  using ::isobit_##name;                                                                      \
  }

#define ISOBIT_REPLACE_UNARY(name)                                                    \
  ISOBIT_REPLACEMENT double isobit_##name(double x) { return ISOBIT_CALL(name, x); }  \
  ISOBIT_REPLACEMENT float isobit_##name##f(float x) { return ISOBIT_CALL(name, x); } \
  ISOBIT_REPLACE_ANY(name)

#define ISOBIT_REPLACE_BINARY(name)                                                               \
  ISOBIT_REPLACEMENT double isobit_##name(double x, double y) { return ISOBIT_CALL(name, x, y); } \
  ISOBIT_REPLACEMENT float isobit_##name##f(float x, float y) { return ISOBIT_CALL(name, x, y); } \
  ISOBIT_REPLACE_ANY(name)

// NOLINTBEGIN(bugprone-std-namespace-modification): std::exp has to find the replacement
ISOBIT_REPLACE_UNARY(exp)
ISOBIT_REPLACE_UNARY(exp2)
ISOBIT_REPLACE_UNARY(expm1)
ISOBIT_REPLACE_UNARY(log)
ISOBIT_REPLACE_UNARY(log2)
ISOBIT_REPLACE_UNARY(log10)
ISOBIT_REPLACE_UNARY(log1p)
ISOBIT_REPLACE_UNARY(cbrt)
ISOBIT_REPLACE_UNARY(sin)
ISOBIT_REPLACE_UNARY(cos)
ISOBIT_REPLACE_UNARY(tan)
ISOBIT_REPLACE_UNARY(asin)
ISOBIT_REPLACE_UNARY(acos)
ISOBIT_REPLACE_UNARY(atan)
ISOBIT_REPLACE_UNARY(sinh)
ISOBIT_REPLACE_UNARY(cosh)
ISOBIT_REPLACE_UNARY(tanh)
ISOBIT_REPLACE_UNARY(erf)
ISOBIT_REPLACE_BINARY(pow)
ISOBIT_REPLACE_BINARY(hypot)
ISOBIT_REPLACE_BINARY(atan2)
// NOLINTEND(bugprone-std-namespace-modification)

template <class X, class T>
ISOBIT_HD void isobit_sincos(X x, T* sine, T* cosine) {
  *sine = isobit::sin(static_cast<T>(x));
  *cosine = isobit::cos(static_cast<T>(x));
}

#undef ISOBIT_REPLACE_BINARY
#undef ISOBIT_REPLACE_UNARY
#undef ISOBIT_REPLACE_ANY
#undef ISOBIT_CALL
#undef ISOBIT_REPLACEMENT

#define sincos isobit_sincos
#define sincosf isobit_sincos
#define exp isobit_exp
#define expf isobit_expf
#define exp2 isobit_exp2
#define exp2f isobit_exp2f
#define expm1 isobit_expm1
#define expm1f isobit_expm1f
#define log isobit_log
#define logf isobit_logf
#define log2 isobit_log2
#define log2f isobit_log2f
#define log10 isobit_log10
#define log10f isobit_log10f
#define log1p isobit_log1p
#define log1pf isobit_log1pf
#define cbrt isobit_cbrt
#define cbrtf isobit_cbrtf
#define sin isobit_sin
#define sinf isobit_sinf
#define cos isobit_cos
#define cosf isobit_cosf
#define tan isobit_tan
#define tanf isobit_tanf
#define asin isobit_asin
#define asinf isobit_asinf
#define acos isobit_acos
#define acosf isobit_acosf
#define atan isobit_atan
#define atanf isobit_atanf
#define sinh isobit_sinh
#define sinhf isobit_sinhf
#define cosh isobit_cosh
#define coshf isobit_coshf
#define tanh isobit_tanh
#define tanhf isobit_tanhf
#define erf isobit_erf
#define erff isobit_erff
#define pow isobit_pow
#define powf isobit_powf
#define hypot isobit_hypot
#define hypotf isobit_hypotf
#define atan2 isobit_atan2
#define atan2f isobit_atan2f
