#pragma once

// The CPU's fast way to add many terms exactly (after Rump, Ogita and Oishi 2008): rounding all of them to
// one grid gives slices that plain vector additions add without error, and leaves exact remainders.

#include <cstddef>

#include "isobit/arithmetic/detail/operations.hpp"

namespace isobit::detail {

inline constexpr int kSliceTerms = 1024;
/// A slice's bits, which leave room in a double for the sum of kSliceTerms slices.
inline constexpr int kSliceBits = 42;
/// Terms that need more slices than this are faster to add one by one.
inline constexpr int kMostSlices = 6;

inline int slice_size(std::size_t rest) { return rest < kSliceTerms ? static_cast<int>(rest) : kSliceTerms; }

/// The biased exponents of the largest term, and of the smallest that is not zero (or one less).
struct ExponentRange {
  int smallest, largest;
};

template <class T>
ExponentRange exponent_range(const T* values, int count) {
  // Twice the high word drops the sign, and compares as the magnitude does.
  std::uint32_t least = ~0U;
  std::uint32_t most = 0;
  for (int i = 0; i < count; ++i) {
    const std::uint64_t size = bits(widen(values[i])) << 1;
    const auto high = static_cast<std::uint32_t>(size >> 32);
    const auto high_below = static_cast<std::uint32_t>((size - 1) >> 32);
    most = high > most ? high : most;
    least = high_below < least ? high_below : least;
  }
  return {static_cast<int>(least >> 21), static_cast<int>(most >> 21)};
}

/// Adds `Slices` slices of each term, of which the first has the unit 2^(top - kSliceBits).
template <int Slices, class Accumulator, class T>
void add_slices(Accumulator& total, const T* values, int count, int top) {
  double rounders[Slices];
  std::uint64_t units[Slices] = {};
  for (int s = 0; s < Slices; ++s)
    rounders[s] = from_bits(bits(power_of_two(top - (s + 1) * kSliceBits + 52)) | (1ULL << 51));
  for (int i = 0; i < count; ++i) {
    double rest = widen(values[i]);
    for (int s = 0; s < Slices; ++s) {
      // Counting units in integers makes the order free, so that the compiler may vectorise.
      const double shifted = rest + rounders[s];
      units[s] += bits(shifted);
      rest -= shifted - rounders[s];
    }
  }
  for (int s = 0; s < Slices; ++s) {
    const auto sum = static_cast<std::int64_t>(units[s] - bits(rounders[s]) * static_cast<unsigned>(count));
    total.add(mul(static_cast<double>(sum), power_of_two(top - (s + 1) * kSliceBits)));
  }
}

/// For up to kSliceTerms terms.
template <class Accumulator, class T>
void add_in_slices(Accumulator& total, const T* values, int count) {
  const ExponentRange range = exponent_range(values, count);
  if (range.smallest > range.largest) return;  // all are zero
  const int top = range.largest - 1022;
  const int needed = range.largest - range.smallest + (sizeof(T) == 4 ? 24 : 53);
  if (needed > kMostSlices * kSliceBits || top > 1000 || top - kMostSlices * kSliceBits < -1022) {
    for (int i = 0; i < count; ++i) total.add(widen(values[i]));
  } else if (needed <= 2 * kSliceBits) {
    add_slices<2>(total, values, count, top);
  } else if (needed <= 3 * kSliceBits) {
    add_slices<3>(total, values, count, top);
  } else {
    add_slices<kMostSlices>(total, values, count, top);
  }
}

/// For up to kSliceTerms products. Each is the exact sum of two doubles, unless it is near the ends of the
/// range.
template <class Accumulator, class X, class Y>
void add_products_in_slices(Accumulator& total, const X* x, const Y* y, int count) {
  double products[kSliceTerms];
  double errors[kSliceTerms];
  std::int64_t exact = 0;
  for (int i = 0; i < count; ++i) {
    const double a = widen(x[i]);
    const double b = widen(y[i]);
    products[i] = mul(a, b);
    errors[i] = fma(a, b, -products[i]);
    exact += within(magnitude(products[i]), 0x1p-900, infinity()) ? 1 : 0;
    exact += all(products[i] == 0, !all(a != 0, b != 0)) ? 1 : 0;
  }
  if (exact < count) {
    for (int i = 0; i < count; ++i) total.add_product(widen(x[i]), widen(y[i]));
    return;
  }
  add_in_slices(total, products, count);
  add_in_slices(total, errors, count);
}

}  // namespace isobit::detail
