#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "isobit/arithmetic/detail/operations.hpp"

namespace isobit::test {

/// Seeded terms of either sign whose exponents lie in [lowest, highest].
template <class T = double>
std::vector<T> random_terms(std::size_t count, int lowest, int highest, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<T> terms(count);
  for (T& term : terms) {
    const std::uint64_t word = random();
    const double size = detail::from_bits((word & detail::kFractionBits) | detail::bits(1.0));
    const int exponent = lowest + static_cast<int>(random() % (highest - lowest + 1));
    term = static_cast<T>(std::ldexp(word >> 63 != 0 ? -size : size, exponent));
  }
  return terms;
}

}  // namespace isobit::test
