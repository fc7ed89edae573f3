#pragma once

#include <cstdint>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/surface/events/kernel/task.hpp"

// Random numbers, and how they become a choice.
namespace isobit::surface::events {

/// The 128 random bits of one draw.
struct Dice {
  /// From 0 to below 1, with 52 bits: chooses by rate.
  double share;
  /// 40 bits: chooses among cells that are alike.
  std::uint64_t lot;
  /// The wait times the total rate, from 36 bits.
  double wait;

  ISOBIT_INLINE static double share_of(std::uint32_t a, std::uint32_t b) {
    return detail::from_bits(detail::bits(1.0) | std::uint64_t{a} << 20 | b >> 12) - 1;
  }
  ISOBIT_INLINE static std::uint64_t lot_of(std::uint32_t b, std::uint32_t c) {
    return std::uint64_t{c} << 8 | (b & 0xFF);
  }
  /// The middle of one of 2^36 intervals from 0 to 1.
  ISOBIT_INLINE static double survival_of(std::uint32_t b, std::uint32_t d) {
    return detail::from_bits(detail::bits(1.0) | std::uint64_t{d} << 20 | (b & 0xF00) << 8 | 0x8000) - 1;
  }
  ISOBIT_INLINE static Dice of(const Random& random, std::int64_t draw) {
    const PhiloxWords words = random.words(Purpose::kEvent, draw, 0, 0);
    return {share_of(words.a, words.b), lot_of(words.b, words.c),
            -isobit::log(survival_of(words.b, words.d))};
  }

  /// One of `count` alike.
  ISOBIT_INLINE Index rank(Index count) const {
#ifdef __CUDA_ARCH__
    return static_cast<Index>(__umul64hi(lot << 24, count));
#else
    return static_cast<Index>(static_cast<unsigned __int128>(lot << 24) * count >> 64);
#endif
  }
};

/// A move at a cell.
struct Choice {
  Index cell = 0;
  Index move = 0;
};

ISOBIT_INLINE double sum_of_fan(const double* x) {
  return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

/// Neither is negative, so they are ordered as their bits are. A CPU picks among those without a jump.
ISOBIT_INLINE bool is_passed(double sum, double goal) {
#ifdef __CUDA_ARCH__
  return sum <= goal;
#else
  return detail::bits(sum) <= detail::bits(goal);
#endif
}

/// The first of `count` weights whose running sum exceeds `target`, which loses the sum before it. The order
/// of the sum is part of the result. The weight is never 0, even if rounding has left the target too large.
template <class Weight>
ISOBIT_INLINE int choose(int count, double& target, const Weight& weight) {
  for (double goal = target;;) {
    double sum = weight(0);
    int index = is_passed(sum, goal) ? 1 : 0;
    std::uint64_t passed = is_passed(sum, goal) ? detail::bits(sum) : 0;
    for (int item = 1; item < count; ++item) {
      sum += weight(item);
      index += is_passed(sum, goal) ? 1 : 0;
      passed = is_passed(sum, goal) ? detail::bits(sum) : passed;
    }
    if (__builtin_expect(index < count, 1)) {
      target = goal - detail::from_bits(passed);
      return index;
    }
    goal = detail::from_bits(passed - 1);
  }
}

/// The same choice, from the running sums themselves.
ISOBIT_INLINE Index choose_by_sums(Index count, double target, const double* sums) {
  const std::uint64_t most = detail::bits(sums[count - 1]) - 1;
  const std::uint64_t goal = detail::bits(target) < most ? detail::bits(target) : most;
  Index first = 0;
  for (; count > 1; count -= count / 2)
    first += detail::bits(sums[first + count / 2 - 1]) <= goal ? count / 2 : 0;
  return first;
}

/// The same for kFan counts that add up to more than `rank`.
template <class Count>
ISOBIT_INLINE Index choose_by_rank(Index& rank, const Count& count) {
  Index sum = 0;
  Index passed = 0;
  Index index = 0;
  for (int item = 0; item < kFan - 1; ++item) {
    sum += count(item);
    index += sum <= rank ? 1 : 0;
    passed = sum <= rank ? sum : passed;
  }
  rank -= passed;
  return index;
}

/// The sites around a cell. They are stored by site of the unit cell, and then by cell.
template <class Code>
struct Around {
  Code* codes;
  const std::int32_t* offsets;
  Index cell;

  /// For a cell's first site, this is the number of the cell.
  ISOBIT_INLINE Index index(Index place) const { return cell + offsets[place]; }
  ISOBIT_INLINE Index operator()(Index place) const { return static_cast<Index>(codes[index(place)]); }
};

template <class Code>
class Surface {
 public:
  ISOBIT_INLINE Surface(const Task& task, std::byte* busy)
      : codes_(reinterpret_cast<Code*>(task.tables().codes.in(busy))),
        offsets_(task.tables().offsets.in(task.geometry)),
        edges_(task.tables().edges.in(task.geometry)),
        places_(task.tables().places) {}

  ISOBIT_INLINE Around<Code> around(Index cell) const {
    return {codes_, offsets_ + edges_[cell] * places_, cell};
  }

 private:
  Code* codes_;
  const std::int32_t* offsets_;
  const std::uint16_t* edges_;
  Index places_;
};

}  // namespace isobit::surface::events
