#include "isobit/surface/trials/random.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace isobit::surface {

#ifdef __AVX2__
namespace {

// Eight words, in the low halves of 64-bit lanes, where AVX2 multiplies them. Compilers do not find this
// form.
struct Lanes {
  __m256i even;
  __m256i odd;

  explicit Lanes(const std::uint32_t* words)
      : even(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(words))), odd(_mm256_srli_epi64(even, 32)) {}
  Lanes() = default;
  Lanes(__m256i evens, __m256i odds) : even(evens), odd(odds) {}

  void store(std::uint32_t* words) const {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(words),
                        _mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), 0xAA));
  }
  Lanes operator^(const Lanes& other) const { return {even ^ other.even, odd ^ other.odd}; }
  Lanes operator^(std::uint32_t word) const {
    return *this ^ Lanes(_mm256_set1_epi64x(word), _mm256_set1_epi64x(word));
  }
};

void multiply(const Lanes& words, std::uint32_t factor, Lanes& high, Lanes& low) {
  const __m256i factors = _mm256_set1_epi64x(factor);
  low = {_mm256_mul_epu32(words.even, factors), _mm256_mul_epu32(words.odd, factors)};
  high = {_mm256_shuffle_epi32(low.even, 0xF5), _mm256_shuffle_epi32(low.odd, 0xF5)};
}

}  // namespace
#endif

void draw_words(std::uint32_t* a, std::uint32_t* b, std::uint32_t* c, std::uint32_t* d, int count) {
#ifdef __AVX2__
  for (int at = 0; at < count; at += 8) {
    Lanes words[4] = {Lanes(a + at), Lanes(b + at), Lanes(c + at), Lanes(d + at)};
    keyless_philox(words[0], words[1], words[2], words[3]);
    words[0].store(a + at);
    words[1].store(b + at);
    words[2].store(c + at);
    words[3].store(d + at);
  }
#else
  for (int at = 0; at < count; ++at) keyless_philox(a[at], b[at], c[at], d[at]);
#endif
}

}  // namespace isobit::surface
