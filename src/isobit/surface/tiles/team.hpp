#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "isobit/surface/trials/random.hpp"

// A tile's work is written as phases for a team of threads. On a GPU the team is a block (team.cuh). On the
// host one thread plays all of its members in turn.
namespace isobit::surface {

/// Updates of memory that a team shares. Those that return a value return the old one.
template <class T>
ISOBIT_INLINE T team_add(T* total, T more) {
#ifdef __CUDA_ARCH__
  return atomicAdd(total, more);
#else
  const T old = *total;
  *total = old + more;
  return old;
#endif
}

/// The same as team_add, and quicker for a few warps: the compiler would first add up a warp's terms if it
/// saw that all lanes have one address.
ISOBIT_INLINE int team_add_each(int* total, int more) {
#ifdef __CUDA_ARCH__
  unsigned zero = threadIdx.y;
  asm volatile("" : "+r"(zero));
  total += zero;
#endif
  return team_add(total, more);
}

ISOBIT_INLINE std::uint32_t team_min(std::uint32_t* least, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicMin(least, value);
#else
  const std::uint32_t old = *least;
  *least = std::min(old, value);
  return old;
#endif
}

/// Adds 1 to the low half of `lengths` if `low`, or to the high half if `high`, and returns what that half
/// was. All members of a warp must call it together.
ISOBIT_INLINE int team_join(int* lengths, bool low, bool high) {
#ifdef __CUDA_ARCH__
  const unsigned lows = __ballot_sync(~0U, low);
  const unsigned highs = __ballot_sync(~0U, high);
  const unsigned lane = threadIdx.x % 32;
  int old = 0;
  if (lane == 0) old = team_add_each(lengths, __popc(lows) + (__popc(highs) << 16));
  old = __shfl_sync(~0U, old, 0);
  return (low ? old & 0xFFFF : old >> 16) + __popc((low ? lows : highs) & ((1U << lane) - 1));
#else
  const int old = team_add(lengths, (low ? 1 : 0) + (high ? 1 << 16 : 0));
  return low ? old & 0xFFFF : old >> 16;
#endif
}

template <class T>
ISOBIT_INLINE void team_max(T* most, T value) {
#ifdef __CUDA_ARCH__
  atomicMax(most, value);
#else
  *most = std::max(*most, value);
#endif
}

/// Calls `use(index, words)` for a member's share of `count` indices, with the random words that
/// `counter_of(index)` is the address of. The host draws many at once.
template <class CounterOf, class Use>
ISOBIT_INLINE void for_each_drawn(int rank, int team, int count, const CounterOf& counter_of,
                                  const Use& use) {
#ifdef __CUDA_ARCH__
#pragma unroll 1
  for (int index = rank; index < count; index += team) {
    PhiloxWords words = counter_of(index);
    keyless_philox(words.a, words.b, words.c, words.d);
    use(index, words);
  }
#else
  constexpr int kAtOnce = 4 * kCountersAtOnce;
  alignas(64) std::uint32_t storage[4][kAtOnce]{};
  const CounterArrays words{storage[0], storage[1], storage[2], storage[3]};
  for (int first = rank; first < count; first += kAtOnce * team) {
    const int batch = std::min(kAtOnce, (count - first + team - 1) / team);
    for (int at = 0; at < batch; ++at) words.set(at, counter_of(first + at * team));
    draw_words(words, batch);
    for (int at = 0; at < batch; ++at) use(first + at * team, words[at]);
  }
#endif
}

/// `Member` is what each keeps from one phase to the next.
template <class Member>
class HostTeam {
 public:
  explicit HostTeam(int size) : members_(size) {}

  int size() const { return static_cast<int>(members_.size()); }
  Member& first() { return members_.front(); }

  /// Runs `phase(rank, member)` for every member. None starts another phase before all have ended this one.
  template <class Phase>
  void each(const Phase& phase) {
    for (int rank = 0; rank < size(); ++rank) phase(rank, members_[rank]);
  }

  /// The same, and says whether the phase returned true for any member.
  template <class Phase>
  bool any(const Phase& phase) {
    bool found = false;
    each([&](int rank, Member& member) { found |= phase(rank, member); });
    return found;
  }

  /// A phase that calls `copy.put(column, row, copy.get(column, row), member)` over a grid of words.
  template <class Copy>
  void copy(const Copy& copy) {
    constexpr int kColumnsAtOnce = 256;
    constexpr int kRowsAhead = 4;
    constexpr int kWordsInLine = 8;
    std::array<decltype(copy.column(0)), kColumnsAtOnce> columns;
    Member member = first();
    for (int done = 0; done < copy.columns; done += kColumnsAtOnce) {
      const int count = std::min(kColumnsAtOnce, copy.columns - done);
      for (int index = 0; index < count; ++index) columns[index] = copy.column(done + index);
      // A tile's rows lie far apart in the lattice, so the processor cannot foresee them.
      std::array<decltype(copy.row(0)), kRowsAhead> rows{};
      for (int index = 0; index < copy.rows + kRowsAhead; ++index) {
        auto row = rows[index % kRowsAhead];
        for (int at = 0; at < (index < kRowsAhead ? 0 : count); ++at)
          copy.put(columns[at], row, copy.get(columns[at], row), member);
        if (index >= copy.rows) continue;
        row = rows[index % kRowsAhead] = copy.row(index);
        for (int at = 0; at < count; at += kWordsInLine)
          __builtin_prefetch(copy.in_lattice(columns[at], row));
      }
    }
    first() = member;
  }

 private:
  std::vector<Member> members_;
};

}  // namespace isobit::surface
