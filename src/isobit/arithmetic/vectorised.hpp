#pragma once

// The elementary functions over arrays in host memory, vectorised, with the bits of the single calls:
//
//     isobit::exp(x, result, count);
//     isobit::pow(x, y, result, count);
//
// `result` may be one of the arguments, but must not overlap them otherwise.

#include <cstddef>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit {
namespace detail {

inline constexpr std::size_t kVectorBlock = 32;

/// Tries the usual path on a whole block, and returns whether it was right for all.
template <class Function, class T, class... Pointers>
ISOBIT_INLINE bool try_block(T* __restrict__ values, Pointers... arguments) {
  // As wide as the values, so that the count and the values fill the same number of vectors.
  decltype(bits(T{})) valid = 0;
  for (std::size_t i = 0; i < kVectorBlock; ++i) {
    using Path = std::conditional_t<std::is_same_v<T, float>, Single<Function>, Function>;
    auto attempt = Path::usual(arguments[i]...);
    values[i] = static_cast<T>(attempt.value);
    valid += attempt.valid ? 1 : 0;
  }
  return valid == kVectorBlock;
}

template <class Function, class T, class... Pointers>
ISOBIT_INLINE void evaluate_blocks(T* result, std::size_t count, Pointers... arguments) {
  for (std::size_t first = 0; first < count; first += kVectorBlock) {
    T values[kVectorBlock];
    const bool whole = count - first >= kVectorBlock;
    if (whole && try_block<Function>(values, (arguments + first)...)) {
      __builtin_memcpy(result + first, values, sizeof(values));
      continue;
    }
    const std::size_t last = whole ? first + kVectorBlock : count;
    for (std::size_t i = first; i < last; ++i) result[i] = evaluate_inline<Function>(arguments[i]...);
  }
}

#if ISOBIT_FINDS_FMA_AT_RUN_TIME
template <class Function, class T, class... Pointers>
__attribute__((target("avx2,fma"))) void evaluate_blocks_with_fma(T* result, std::size_t count,
                                                                  Pointers... arguments) {
  evaluate_blocks<Function>(result, count, arguments...);
}
#endif

template <class Function, class T, class... Pointers>
void evaluate_array(T* result, std::size_t count, Pointers... arguments) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>);
#if ISOBIT_FINDS_FMA_AT_RUN_TIME
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return evaluate_blocks_with_fma<Function>(result, count, arguments...);
  }
  for (std::size_t i = 0; i < count; ++i) result[i] = evaluate<Function>(arguments[i]...);
#else
  evaluate_blocks<Function>(result, count, arguments...);
#endif
}

}  // namespace detail

#define ISOBIT_OVER_ONE_ARRAY(name, Function)                   \
  template <class T>                                            \
  void name(const T* x, T* result, std::size_t count) {         \
    detail::evaluate_array<detail::Function>(result, count, x); \
  }
#define ISOBIT_OVER_TWO_ARRAYS(name, Function)                               \
  template <class T>                                                         \
  void name(const T* first, const T* second, T* result, std::size_t count) { \
    detail::evaluate_array<detail::Function>(result, count, first, second);  \
  }

ISOBIT_OVER_ONE_ARRAY(exp, Exp)
ISOBIT_OVER_ONE_ARRAY(exp2, Exp2)
ISOBIT_OVER_ONE_ARRAY(expm1, Expm1)
ISOBIT_OVER_ONE_ARRAY(log, Log)
ISOBIT_OVER_ONE_ARRAY(log2, Log2)
ISOBIT_OVER_ONE_ARRAY(log10, Log10)
ISOBIT_OVER_ONE_ARRAY(log1p, Log1p)
ISOBIT_OVER_ONE_ARRAY(cbrt, Cbrt)
ISOBIT_OVER_ONE_ARRAY(sin, Sin)
ISOBIT_OVER_ONE_ARRAY(cos, Cos)
ISOBIT_OVER_ONE_ARRAY(tan, Tan)
ISOBIT_OVER_ONE_ARRAY(asin, Asin)
ISOBIT_OVER_ONE_ARRAY(acos, Acos)
ISOBIT_OVER_ONE_ARRAY(atan, Atan)
ISOBIT_OVER_ONE_ARRAY(sinh, Sinh)
ISOBIT_OVER_ONE_ARRAY(cosh, Cosh)
ISOBIT_OVER_ONE_ARRAY(tanh, Tanh)
ISOBIT_OVER_ONE_ARRAY(erf, Erf)
ISOBIT_OVER_TWO_ARRAYS(pow, Pow)
ISOBIT_OVER_TWO_ARRAYS(hypot, Hypot)
ISOBIT_OVER_TWO_ARRAYS(atan2, Atan2)

#undef ISOBIT_OVER_ONE_ARRAY
#undef ISOBIT_OVER_TWO_ARRAYS

}  // namespace isobit
