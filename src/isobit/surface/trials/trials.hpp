#pragma once

#include <cstdint>
#include <utility>

#include "isobit/surface/rules/rule.hpp"
#include "isobit/surface/trials/dynamics.hpp"

// The trials of the asynchronous mode. A run is by definition all of them, applied in the order of slot, time
// in the slot, patch and index. Patches are numbered with x fastest; a trial outside the lattice is dropped.
namespace isobit::surface {

inline constexpr int kPatchBits = 32 - kTimeBits;
/// The mean of a patch's Poisson number of trials in a slot.
inline constexpr int kTrialsPerPatch = 6;
/// More would come less than once in 2^31 slots.
inline constexpr int kMostTrialsPerPatch = 26;

namespace detail {

// The chance of `count` trials or fewer, times 2^31.
constexpr std::uint32_t poisson_threshold(int count) {
  static_assert(kTrialsPerPatch == 6);
  double term = 0.0024787521766663585;  // exp(-6)
  double total = term;
  for (int more = 1; more <= count; ++more) total += term *= double{kTrialsPerPatch} / more;
  return static_cast<std::uint32_t>(total * 0x1p31);
}

template <int kFirst, int... kMore>
ISOBIT_INLINE int thresholds_passed(std::uint32_t word, std::integer_sequence<int, kMore...> /*more*/) {
  // A borrow, since a compiler would turn comparisons into branches that cannot be predicted.
  return static_cast<int>(
      (((std::integral_constant<std::uint32_t, poisson_threshold(kFirst + kMore)>::value - (word >> 1)) >>
        31) +
       ...));
}

}  // namespace detail

/// The number of trials that a random word stands for.
ISOBIT_INLINE int poisson_count(std::uint32_t word) {
  constexpr int kUsual = 14;
  const int count = detail::thresholds_passed<0>(word, std::make_integer_sequence<int, kUsual>{});
#ifdef __CUDA_ARCH__
  // On the host, loops of these are vectorised.
  if (count < kUsual) return count;
#endif
  return count + detail::thresholds_passed<kUsual>(
                     word, std::make_integer_sequence<int, kMostTrialsPerPatch - kUsual>{});
}

ISOBIT_INLINE int trial_count(const Random& random, std::uint32_t patch, std::uint64_t slot) {
  return poisson_count(random.words(Purpose::kTrialCount, slot, patch, 0).a);
}

struct Trial {
  std::uint32_t time_and_cell;
  std::uint32_t process_word;
  std::uint32_t luck_low;
  std::uint32_t luck_high;

  ISOBIT_INLINE std::uint32_t time() const { return time_and_cell >> kPatchBits; }
  ISOBIT_INLINE Dice dice() const { return Dice{luck_high} << 32 | luck_low; }
  /// Its cell within the patch.
  ISOBIT_INLINE Cell cell(const Cell& patch_bits) const {
    const auto field = [&](int shift, int bits) {
      return static_cast<int>(time_and_cell >> shift) & ((1 << bits) - 1);
    };
    return {field(0, patch_bits[0]), field(patch_bits[0], patch_bits[1]),
            field(patch_bits[0] + patch_bits[1], patch_bits[2])};
  }
};

ISOBIT_INLINE Trial make_trial(const Random& random, std::uint32_t patch, std::uint64_t slot,
                               std::uint32_t index) {
  const PhiloxWords words = random.words(Purpose::kTrial, slot, patch, index);
  return {words.a, words.b, words.c, words.d};
}

}  // namespace isobit::surface
