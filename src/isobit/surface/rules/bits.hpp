#pragma once

#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"

// Stands before a loop that is short or rare, and that nvcc would unroll at a cost in registers.
#ifdef __CUDA_ARCH__
#define ISOBIT_KEEP_LOOP _Pragma("unroll 1")
#else
#define ISOBIT_KEEP_LOOP
#endif

// Sets as the bits of a word, in each device's quickest instructions.
namespace isobit::surface {

ISOBIT_INLINE int count_bits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}

ISOBIT_INLINE int lowest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return __builtin_ctz(word);
#endif
}

/// Twice `bits`, plus 1 if `byte` is 0.
ISOBIT_INLINE std::uint32_t shifted_in(std::uint32_t bits, std::uint32_t byte) {
#ifdef __CUDA_ARCH__
  return __funnelshift_l(byte - 1, bits, 1);
#else
  return bits + bits + (byte == 0 ? 1U : 0U);
#endif
}

/// The position of the set bit that has `rank` others below it.
ISOBIT_INLINE int ranked_bit(std::uint32_t word, int rank) {
#if defined(__BMI2__) && !defined(__CUDACC__)
  return lowest_bit(__builtin_ia32_pdep_si(1U << rank, word));
#else
  // Ranks above 2 are rare.
  if (rank > 0) word &= word - 1;
  if (rank > 1) word &= word - 1;
  ISOBIT_KEEP_LOOP
  for (; rank > 2; --rank) word &= word - 1;
  return lowest_bit(word);
#endif
}

}  // namespace isobit::surface
