#pragma once

// The list of elementary functions and the arguments that tests and benchmarks give them.

#include <cstdint>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/arithmetic/philox.hpp"

// X(name, low, high), where low and high bound the arguments of everyday use.
#define ISOBIT_UNARY_FUNCTIONS(X) \
  X(exp, -10, 10)                 \
  X(exp2, -10, 10)                \
  X(expm1, -3, 3)                 \
  X(log, 0, 10)                   \
  X(log2, 0, 10)                  \
  X(log10, 0, 10)                 \
  X(log1p, -1, 3)                 \
  X(cbrt, -10, 10)                \
  X(sin, -10, 10)                 \
  X(cos, -10, 10)                 \
  X(tan, -10, 10)                 \
  X(asin, -1, 1)                  \
  X(acos, -1, 1)                  \
  X(atan, -10, 10)                \
  X(sinh, -10, 10)                \
  X(cosh, -10, 10)                \
  X(tanh, -3, 3)                  \
  X(erf, -3, 3)
#define ISOBIT_BINARY_FUNCTIONS(X) \
  X(pow, 0, 10)                    \
  X(hypot, -10, 10)                \
  X(atan2, -10, 10)

#define ISOBIT_FUNCTIONS(UNARY, BINARY) ISOBIT_UNARY_FUNCTIONS(UNARY) ISOBIT_BINARY_FUNCTIONS(BINARY)

namespace isobit::test {

struct Function {
  const char* name;
  double low, high;
};

#define ISOBIT_DESCRIBE(name, low, high) {#name, low, high},
inline constexpr Function kFunctions[] = {ISOBIT_FUNCTIONS(ISOBIT_DESCRIBE, ISOBIT_DESCRIBE)};
#undef ISOBIT_DESCRIBE
inline constexpr int kFunctionCount = 21;
inline constexpr int kUnaryCount = 18;

/// kFunctions[function] at (x, y).
template <class T>
ISOBIT_HD T call(int function, T x, T y) {
#define UNARY(name, low, high) \
  if (function-- == 0) return isobit::name(x);
#define BINARY(name, low, high) \
  if (function-- == 0) return isobit::name(x, y);
  ISOBIT_FUNCTIONS(UNARY, BINARY)
#undef UNARY
#undef BINARY
  return 0;
}

/// The same between a product and a sum, which a compiler would like to fuse with the function's own work.
ISOBIT_HD inline double call_in_expression(int function, double x, double y) {
  double value = 0;
#define UNARY(name, low, high) \
  if (function-- == 0) value = isobit::name(x * 0.7) + y;
#define BINARY(name, low, high) \
  if (function-- == 0) value = isobit::name(x * 0.7, y * 0.9) + y;
  ISOBIT_FUNCTIONS(UNARY, BINARY)
#undef UNARY
#undef BINARY
  return detail::is_nan(value) ? 0 : value;
}

/// A result's share of a digest. Shares are added, so their order is free.
ISOBIT_INLINE std::uint64_t digest_share(std::uint64_t index, std::uint64_t result) {
  std::uint64_t mixed = (result ^ (index * 0x9E3779B97F4A7C15)) * 0xD1342543DE82EF95;
  mixed = (mixed ^ (mixed >> 32)) * 0xD1342543DE82EF95;
  return mixed ^ (mixed >> 29);
}

template <class T>
struct Arguments {
  T x, y;
};

/// Signed zeros, infinities, a NaN, whole numbers of each parity, and the edges of each function's range.
ISOBIT_INLINE double edge(std::uint32_t index) {
  static constexpr double kEdges[] = {0,
                                      0x1p-1074,
                                      0x1p-1022,
                                      0x1p-900,
                                      0x1p-450,
                                      0x1p-400,
                                      0x1p-149,
                                      0x1p-126,
                                      0x1p-54,
                                      0x1p-40,
                                      0x1p-30,
                                      0x1p-25,
                                      0x1p-10,
                                      0x1p-7,
                                      0.5,
                                      1,
                                      1.5707963267948966,
                                      2,
                                      3,
                                      3.92,
                                      6,
                                      9.01,
                                      19.06,
                                      27,
                                      87.336544,
                                      88.722839,
                                      89.415986,
                                      103.97208,
                                      128,
                                      150,
                                      512,
                                      708,
                                      708.3964185322641,
                                      709.782712893384,
                                      710.4758600739439,
                                      745.1332191019411,
                                      1000,
                                      1024,
                                      1075,
                                      0x1p19,
                                      0x1p23 + 1,
                                      0x1p24,
                                      0x1p51 + 1,
                                      0x1p52 + 1,
                                      0x1p53,
                                      0x1.fffffep127,
                                      0x1p400,
                                      0x1p512,
                                      0x1p1000,
                                      0x1.fffffffffffffp1023};
  constexpr std::uint32_t kCount = sizeof(kEdges) / sizeof(double);
  const std::uint32_t which = index / 2 % (kCount + 2);
  const double other = which == kCount ? detail::infinity() : detail::not_a_number();
  return detail::from_bits(detail::bits(which < kCount ? kEdges[which] : other) | std::uint64_t{index} << 63);
}
inline constexpr std::uint32_t kEdgeCount = 104;

/// An argument of one of eight kinds, made in ways that no compiler flag alters.
template <class T>
ISOBIT_INLINE double argument(const PhiloxWords& random, double low, double high) {
  using detail::fma;
  using detail::mul;
  constexpr bool kFloat = sizeof(T) == 4;
  const std::uint64_t word = std::uint64_t{random.a} << 32 | random.b;
  const double unit = detail::from_bits(word >> 12 | detail::bits(1.0)) - 1;
  const double signed_unit = detail::with_sign(1 + unit, random.d % 2 == 0 ? 1 : -1);
  const double small =
      mul(signed_unit, detail::power_of_two(-static_cast<int>(random.c % (kFloat ? 28 : 58))));
  switch (random.d / 2 % 8) {
    case 0: return kFloat ? detail::widen(detail::reinterpret<float>(random.a)) : detail::from_bits(word);
    case 1: return mul(signed_unit, detail::power_of_two(static_cast<int>(random.c % 40) - 14));
    case 2: return small;
    case 3: return fma(edge(random.d / 16), small, edge(random.d / 16));
    case 4: return mul(mul(signed_unit, 0x1p-8), 1 + random.c % 4) + (random.c / 4 % 2);
    case 5: return mul(random.c >> (random.d / 16 % 32), 1.5707963267948966);
    default: return fma(unit, high - low, low);
  }
}

/// The arguments at an index: first every pair of edges, then seeded random ones.
template <class T>
ISOBIT_HD Arguments<T> arguments(std::uint32_t index, double low, double high) {
  double x = edge(index % kEdgeCount);
  double y = edge(index / kEdgeCount);
  if (index >= kEdgeCount * kEdgeCount) {
    const PhiloxWords second = philox(2, {index, 0, 0, 0});
    x = argument<T>(philox(1, {index, 0, 0, 0}), low, high);
    y = argument<T>(second, -high, high);
    // Powers that span the whole range, whole exponents, and pairs of like size.
    const double span =
        detail::mul(static_cast<std::int32_t>(second.b), sizeof(T) == 4 ? 0x1.bp-25 : 0x1.8p-22);
    if (index % 4 == 1) y = span / isobit::log(detail::magnitude(x));
    if (index % 8 == 2) y = static_cast<int>(second.b % 41) - 20;
    if (index % 8 == 6) y = detail::mul(x, detail::mul(span, 0x1p-7));
  }
  if constexpr (sizeof(T) == 4) {
    return {detail::narrow_any(x), detail::narrow_any(y)};
  } else {
    return {x, y};
  }
}

/// A digest of the function's results at one index, for float and for double.
ISOBIT_HD inline std::uint64_t sample_share(int function, std::uint32_t index, double low, double high) {
  const Arguments<double> wide = arguments<double>(index, low, high);
  const Arguments<float> single = arguments<float>(index, low, high);
  std::uint64_t share = digest_share(index, detail::bits(call(function, wide.x, wide.y)));
  share = digest_share(share, detail::bits(call_in_expression(function, wide.x, wide.y)));
  return digest_share(share, detail::bits(call(function, single.x, single.y)));
}

}  // namespace isobit::test
