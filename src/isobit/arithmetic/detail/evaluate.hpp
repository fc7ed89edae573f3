#pragma once

// Each elementary function is a class with two static members:
//   usual(x)  has no branches, is safe for any argument, and says whether its value is right;
//   rare(x)   handles the other arguments.
// A call tries the first and falls back on the second; a loop over an array vectorises the first.

#include <type_traits>

#include "isobit/arithmetic/detail/operations.hpp"

// A program built for any x86-64 would call the C library for each fma. Ask the processor instead.
#if defined(__x86_64__) && !defined(__FMA__) && !defined(__CUDA_ARCH__)
#define ISOBIT_FINDS_FMA_AT_RUN_TIME 1
#else
#define ISOBIT_FINDS_FMA_AT_RUN_TIME 0
#endif

namespace isobit::detail {

template <class T>
struct AttemptIn {
  T value;
  bool valid;
};
using Attempt = AttemptIn<double>;

/// Holds the `usual` of a function for floats, which it may compute in doubles.
template <class Function>
struct Single;

/// As in <cmath>: float if all the arguments are, and otherwise double.
template <class... Arguments>
using Real = std::conditional_t<(std::is_same_v<Arguments, float> && ...), float, double>;

template <class Function, class... Rest>
ISOBIT_INLINE double evaluate_inline(double x, Rest... rest) {
  Attempt attempt = Function::usual(x, rest...);
  return __builtin_expect(attempt.valid, 1) ? attempt.value : Function::rare(x, rest...);
}

/// The rare floats are left to the double function.
template <class Function, class... Floats>
ISOBIT_RARE float evaluate_widened(Floats... x) {
  return narrow_any(evaluate_inline<Function>(widen(x)...));
}

template <class Function, class... Rest>
ISOBIT_INLINE float evaluate_inline(float x, Rest... rest) {
  auto attempt = Single<Function>::usual(x, rest...);
  return __builtin_expect(attempt.valid, 1) ? narrow(attempt.value) : evaluate_widened<Function>(x, rest...);
}

#if ISOBIT_FINDS_FMA_AT_RUN_TIME
template <class Function, class... Reals>
__attribute__((target("fma"))) Real<Reals...> evaluate_with_fma(Reals... x) {
  return evaluate_inline<Function>(x...);
}

template <class Function, class... Reals>
__attribute__((noinline)) Real<Reals...> evaluate_without_fma(Reals... x) {
  return evaluate_inline<Function>(x...);
}
#endif

template <class Function, class... Arguments>
ISOBIT_INLINE Real<Arguments...> evaluate(Arguments... x) {
  static_assert(!((std::is_floating_point_v<Arguments> && sizeof(Arguments) > 8) || ...),
                "long double differs between machines");
  using T = Real<Arguments...>;
#if ISOBIT_FINDS_FMA_AT_RUN_TIME
  return __builtin_cpu_supports("fma") ? evaluate_with_fma<Function>(static_cast<T>(x)...)
                                       : evaluate_without_fma<Function>(static_cast<T>(x)...);
#else
  return evaluate_inline<Function>(static_cast<T>(x)...);
#endif
}

}  // namespace isobit::detail
