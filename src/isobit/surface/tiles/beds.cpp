// Vectors are passed only to functions that are inlined, so their calling convention does not matter.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "isobit/surface/tiles/beds.hpp"

#include <cstring>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace isobit::surface {
namespace {

// Each kind of lanes fetches the words at `offsets` bytes from `base`.
struct OneLane {
  using Ints = int;
  using Words = std::uint32_t;
  static constexpr int kHeld = 0;

  static void gather(const void* base, const Ints& offsets, Ints& words) {
    std::memcpy(&words, static_cast<const std::byte*>(base) + offsets, sizeof(words));
  }
  static void look_up(const int* /*held*/, const Ints& /*indices*/, Ints& /*words*/) {}
};

#ifdef __AVX2__
struct EightLanes {
  using Ints = int __attribute__((vector_size(32)));
  using Words = std::uint32_t __attribute__((vector_size(32)));
  static constexpr int kHeld = 8;

  static void gather(const void* base, const Ints& offsets, Ints& words) {
    words = Ints(_mm256_i32gather_epi32(static_cast<const int*>(base), __m256i(offsets), 1));
  }
  static void look_up(const int* held, const Ints& indices, Ints& words) {
    words = Ints(_mm256_permutevar8x32_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(held)),
                                             __m256i(indices)));
  }
};

struct SixteenLanes {
  using Ints = int __attribute__((vector_size(64)));
  using Words = std::uint32_t __attribute__((vector_size(64)));
  static constexpr int kHeld = 32;

  __attribute__((target("avx512f"))) static void gather(const void* base, const Ints& offsets, Ints& words) {
    words = Ints(_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), 0xFFFF, __m512i(offsets), base, 1));
  }
  __attribute__((target("avx512f"))) static void look_up(const int* held, const Ints& indices, Ints& words) {
    words = Ints(
        _mm512_permutex2var_epi32(_mm512_loadu_si512(held), __m512i(indices), _mm512_loadu_si512(held + 16)));
  }
};
#endif

// One word of each entry of a table. A short one is looked up in registers.
template <class Lanes>
class Column {
 public:
  using Ints = typename Lanes::Ints;

  ISOBIT_INLINE Column(const std::byte* first, int stride, int count)
      : first_(first), stride_(stride), is_short_(count <= Lanes::kHeld) {
    for (int index = 0; is_short_ && index < count; ++index)
      std::memcpy(&held_[index], first + index * stride, sizeof(int));
  }
  ISOBIT_INLINE Ints operator[](const Ints& indices) const {
    Ints words{};
    if (is_short_) {
      Lanes::look_up(held_, indices, words);
    } else {
      Lanes::gather(first_, indices * stride_, words);
    }
    return words;
  }

 private:
  const std::byte* first_;
  int stride_;
  bool is_short_;
  int held_[Lanes::kHeld + 1]{};
};

template <class Vector>
ISOBIT_INLINE Vector load(const std::uint32_t* words) {
  Vector vector;
  std::memcpy(&vector, words, sizeof(vector));
  return vector;
}

// In arithmetic alone, which means the same for one lane as for many.
template <class Lanes>
ISOBIT_INLINE void find_in_lanes(const TileWork& work, const StampedSite* sites, const DrawnTrials& batch) {
  using Ints = typename Lanes::Ints;
  using Words = typename Lanes::Words;
  const RuleIndex& index = work.job.rules;
  const int shift = index.alias_shift;
  const auto alias = [&](std::size_t part) { return work.tables + index.alias + part; };
  const Column<Lanes> thresholds(alias(offsetof(AliasColumn, threshold)), sizeof(AliasColumn),
                                 1 << (32 - shift));
  const Column<Lanes> choices(alias(offsetof(AliasColumn, below_and_above)), sizeof(AliasColumn),
                              1 << (32 - shift));
  const int records = index.alias / index.record_bytes;
  const Column<Lanes> firsts(work.tables + record::kGlance, index.record_bytes, records);
  const Column<Lanes> seconds(work.tables + record::kGlance + sizeof(Check), index.record_bytes, records);

  const DrawnTrials::Arrays trials = batch.arrays();
  const int count = batch.count();
  const int end = work.job.tiling.bytes;
  for (int at = 0; at < count; at += sizeof(Ints) / sizeof(*trials.ticks)) {
    const auto word = load<Words>(trials.words.b + at);
    const Ints column = Ints(word >> shift);
    // All ones for a trial that is not dropped. Only such a one has a variant, and reads sites.
    const Ints live = ~load<Ints>(trials.ticks + at) >> 31;
    const Ints process = Ints(alias_choice(word, Words(thresholds[column]), Words(choices[column]))) +
                         (load<Ints>(trials.variants + at) & live);
    const Ints cell = Ints(load<Words>(trials.places + at) & ~DrawnTrials::kInCore);
    Ints bed = (live & (kBedOfAwake - kBedOfDropped)) + (end + kBedOfDropped);
#pragma GCC unroll 2
    for (const Column<Lanes>* checks : {&seconds, &firsts}) {
      const Ints check = (*checks)[process];
      const Ints site = (cell + Check::offset_of(check)) & live;
      Ints state;
      Lanes::gather(sites, site * static_cast<int>(sizeof(StampedSite)), state);
      bed ^= (bed ^ site) & live & -Check::miss_of(check, state) >> 31;
    }
    std::memcpy(trials.words.a + at, &bed, sizeof(bed));
    std::memcpy(trials.words.b + at, &process, sizeof(process));
  }
}

#ifdef __AVX2__
__attribute__((target("avx512f"), flatten)) void find_in_sixteens(const TileWork& work,
                                                                  const StampedSite* sites,
                                                                  const DrawnTrials& batch) {
  find_in_lanes<SixteenLanes>(work, sites, batch);
}
#endif

}  // namespace

void find_beds(const TileWork& work, const StampedSite* sites, const DrawnTrials& batch,
               [[maybe_unused]] int most_lanes) {
#ifdef __AVX2__
  if (most_lanes >= 16 && __builtin_cpu_supports("avx512f")) return find_in_sixteens(work, sites, batch);
  if (most_lanes >= 8) return find_in_lanes<EightLanes>(work, sites, batch);
#endif
  find_in_lanes<OneLane>(work, sites, batch);
}

}  // namespace isobit::surface
