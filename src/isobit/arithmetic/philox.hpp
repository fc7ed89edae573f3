#pragma once

#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"

namespace isobit {

/// A Philox counter, or the 128 random bits found at one.
struct PhiloxWords {
  std::uint32_t a, b, c, d;
};

/// Philox 4x32-10 (Salmon, Moraes, Dror and Shaw 2011): random bits as a function of key and counter.
ISOBIT_INLINE constexpr PhiloxWords philox(std::uint64_t key, PhiloxWords counter) {
  auto low = static_cast<std::uint32_t>(key);
  auto high = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t p = std::uint64_t{0xD2511F53} * counter.a;
    const std::uint64_t q = std::uint64_t{0xCD9E8D57} * counter.c;
    counter = {static_cast<std::uint32_t>(q >> 32) ^ counter.b ^ low, static_cast<std::uint32_t>(q),
               static_cast<std::uint32_t>(p >> 32) ^ counter.d ^ high, static_cast<std::uint32_t>(p)};
    low += 0x9E3779B9;
    high += 0xBB67AE85;
  }
  return counter;
}

}  // namespace isobit
