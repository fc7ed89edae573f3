#include "isobit/surface/trials/random.hpp"

#include <cstring>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace isobit::surface {

#ifdef __AVX2__
namespace {

using Four = std::uint64_t __attribute__((vector_size(32)));
using Eight = std::uint64_t __attribute__((vector_size(64)));

// Words in the low halves of 64-bit lanes, where x86 multiplies them. Compilers do not find this form.
template <class Vector>
struct Lanes {
  static constexpr int kWords = sizeof(Vector) / sizeof(std::uint32_t);

  Vector even;
  Vector odd;

  ISOBIT_INLINE void load(const std::uint32_t* words) {
    std::memcpy(&even, words, sizeof(even));
    odd = even >> 32;
  }
  ISOBIT_INLINE void store(std::uint32_t* words) const {
    const Vector both = (even & 0xFFFFFFFF) | odd << 32;
    std::memcpy(words, &both, sizeof(both));
  }
  ISOBIT_INLINE Lanes operator^(const Lanes& other) const { return {even ^ other.even, odd ^ other.odd}; }
  ISOBIT_INLINE Lanes operator^(std::uint32_t word) const { return {even ^ word, odd ^ word}; }
};

void multiply(const Four& words, std::uint32_t factor, Four& high, Four& low) {
  low = Four(_mm256_mul_epu32(__m256i(words), _mm256_set1_epi64x(factor)));
  high = Four(_mm256_shuffle_epi32(__m256i(low), 0xF5));
}

// With masks, since g++ 12 wrongly finds an unset value in the plain forms.
__attribute__((target("avx512f"))) void multiply(const Eight& words, std::uint32_t factor, Eight& high,
                                                 Eight& low) {
  low = Eight(_mm512_maskz_mul_epu32(0xFF, __m512i(words), _mm512_set1_epi64(factor)));
  high = Eight(_mm512_maskz_shuffle_epi32(0xFFFF, __m512i(low), _MM_PERM_DDBB));
}

template <class Vector>
ISOBIT_INLINE void multiply(const Lanes<Vector>& words, std::uint32_t factor, Lanes<Vector>& high,
                            Lanes<Vector>& low) {
  multiply(words.even, factor, high.even, low.even);
  multiply(words.odd, factor, high.odd, low.odd);
}

template <class Vector>
ISOBIT_INLINE void draw_in_lanes(const CounterArrays& arrays, int count) {
  const auto [a, b, c, d] = arrays;
  for (int at = 0; at < count; at += Lanes<Vector>::kWords) {
    Lanes<Vector> words[4];
    words[0].load(a + at), words[1].load(b + at), words[2].load(c + at), words[3].load(d + at);
    keyless_philox(words[0], words[1], words[2], words[3]);
    words[0].store(a + at), words[1].store(b + at), words[2].store(c + at), words[3].store(d + at);
  }
}

__attribute__((target("avx512f"), flatten)) void draw_in_sixteens(const CounterArrays& arrays, int count) {
  draw_in_lanes<Eight>(arrays, count);
}

}  // namespace
#endif

void draw_words(const CounterArrays& arrays, int count, [[maybe_unused]] int most_lanes) {
#ifdef __AVX2__
  if (most_lanes >= 16 && __builtin_cpu_supports("avx512f")) return draw_in_sixteens(arrays, count);
  if (most_lanes >= 8) return draw_in_lanes<Four>(arrays, count);
#endif
  for (int at = 0; at < count; ++at) keyless_philox(arrays.a[at], arrays.b[at], arrays.c[at], arrays.d[at]);
}

}  // namespace isobit::surface
