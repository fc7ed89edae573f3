#pragma once

#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"

// Stands before a loop that is too short or too rare to gain from unrolling.
#if defined(__CUDA_ARCH__)
#define ISOBIT_SHORT_LOOP _Pragma("unroll 1")
#elif defined(__CUDACC__) || defined(__clang__)
#define ISOBIT_SHORT_LOOP
#else
#define ISOBIT_SHORT_LOOP _Pragma("GCC unroll 1")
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

ISOBIT_INLINE int count_bits(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return __builtin_popcountll(word);
#endif
}

ISOBIT_INLINE int lowest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return __builtin_ctz(word);
#endif
}

/// `sum`, plus `term` if `word` is 0. nvcc would take a further instruction to select one of the two.
ISOBIT_INLINE std::uint32_t add_if_zero(std::uint32_t sum, std::uint32_t term, std::uint32_t word) {
#ifdef __CUDA_ARCH__
  asm("{ .reg .pred p; setp.eq.u32 p, %2, 0; @p add.u32 %0, %0, %1; }" : "+r"(sum) : "r"(term), "r"(word));
  return sum;
#else
  return sum + (word == 0 ? term : 0U);
#endif
}

/// A step in building a set from its highest member down to 0: it gains `member` if `byte` is 0.
ISOBIT_INLINE std::uint32_t with_next_member(std::uint32_t bits, [[maybe_unused]] int member,
                                             std::uint32_t byte) {
#ifdef __CUDA_ARCH__
  return add_if_zero(bits, 1U << member, byte);
#else
  return bits + bits + (byte == 0 ? 1U : 0U);
#endif
}

/// `bits` moved down by one, under the lowest bit of `more`.
ISOBIT_INLINE std::uint32_t shifted_in(std::uint32_t bits, std::uint32_t more) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(bits, more, 1);
#else
  return bits >> 1 | more << 31;
#endif
}

/// `bits` moved down by any number of places, under ones.
ISOBIT_INLINE std::uint32_t shifted_under_ones(std::uint32_t bits, unsigned places) {
#ifdef __CUDA_ARCH__
  return __funnelshift_rc(bits, ~0U, places);
#else
  return static_cast<std::uint32_t>((~std::uint64_t{0} << 32 | bits) >> (places < 32 ? places : 32));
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
  ISOBIT_SHORT_LOOP
  for (; rank > 2; --rank) word &= word - 1;
  return lowest_bit(word);
#endif
}

/// The same for any rank.
ISOBIT_INLINE std::uint32_t ranked_bit(std::uint64_t word, std::uint32_t rank) {
#if defined(__BMI2__) && !defined(__CUDACC__)
  return __builtin_ctzll(__builtin_ia32_pdep_di(std::uint64_t{1} << rank, word));
#else
  std::uint32_t position = 0;
  for (std::uint32_t half = 32; half > 0; half /= 2) {
    const std::uint32_t below = count_bits(static_cast<std::uint32_t>(word) & (~0U >> (32 - half)));
    const std::uint32_t shift = below <= rank ? half : 0;
    rank -= below <= rank ? below : 0;
    word >>= shift;
    position += shift;
  }
  return position;
#endif
}

}  // namespace isobit::surface
