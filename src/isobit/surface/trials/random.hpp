#pragma once

#include <cstdint>

#include "isobit/arithmetic/philox.hpp"

namespace isobit::surface {

/// What a random number is for. No two uses share a counter.
enum class Purpose : std::uint8_t { kTrialCount, kTrial, kStage, kBand, kBlock, kCell, kStart, kEvent };

ISOBIT_INLINE void multiply(std::uint32_t word, std::uint32_t factor, std::uint32_t& high,
                            std::uint32_t& low) {
#ifdef __CUDA_ARCH__
  high = __umulhi(word, factor);
#else
  high = static_cast<std::uint32_t>(std::uint64_t{word} * factor >> 32);
#endif
  low = word * factor;
}

/// `philox(0, words)` for any `Word` that has `multiply` and `^`, such as a vector of them. Its round keys
/// are constants, which halves the work on a GPU.
template <class Word>
ISOBIT_INLINE void keyless_philox(Word& a, Word& b, Word& c, Word& d) {
  for (std::uint32_t round = 0; round < 10; ++round) {
    Word from_a[2];
    Word from_c[2];
    multiply(a, 0xD2511F53, from_a[0], from_a[1]);
    multiply(c, 0xCD9E8D57, from_c[0], from_c[1]);
    a = from_c[0] ^ (b ^ (round * 0x9E3779B9));
    b = from_c[1];
    c = from_a[0] ^ (d ^ (round * 0xBB67AE85));
    d = from_a[1];
  }
}

/// A run's random numbers, by address. The seed picks a random origin among the 2^128 counters.
class Random {
 public:
  Random() = default;
  explicit Random(std::uint64_t seed) : origin_(philox(seed, {0, 0, 0, 0})) {}

  /// The counter for a place, given by two numbers, in a slot.
  ISOBIT_INLINE PhiloxWords counter(Purpose purpose, std::uint64_t slot, std::uint32_t first,
                                    std::uint32_t second) const {
    const std::uint32_t rest =
        static_cast<std::uint32_t>(slot >> 32) << 8 | static_cast<std::uint32_t>(purpose);
    return {origin_.a ^ first, origin_.b ^ static_cast<std::uint32_t>(slot), origin_.c ^ second,
            origin_.d ^ rest};
  }

  ISOBIT_INLINE PhiloxWords words(Purpose purpose, std::uint64_t slot, std::uint32_t first,
                                  std::uint32_t second) const {
    PhiloxWords words = counter(purpose, slot, first, second);
    keyless_philox(words.a, words.b, words.c, words.d);
    return words;
  }

 private:
  PhiloxWords origin_{};
};

/// Arrays of counters may be read and written up to a multiple of this.
inline constexpr int kCountersAtOnce = 16;

/// Counters, or their random words, as an array for each of their four words.
struct CounterArrays {
  std::uint32_t* a = nullptr;
  std::uint32_t* b = nullptr;
  std::uint32_t* c = nullptr;
  std::uint32_t* d = nullptr;

  void set(int index, const PhiloxWords& words) const {
    a[index] = words.a;
    b[index] = words.b;
    c[index] = words.c;
    d[index] = words.d;
  }
  PhiloxWords operator[](int index) const { return {a[index], b[index], c[index], d[index]}; }
};

/// Turns `count` counters into their random words, as many at once as the processor and `most_lanes` allow.
void draw_words(const CounterArrays& arrays, int count, int most_lanes = kCountersAtOnce);

}  // namespace isobit::surface
