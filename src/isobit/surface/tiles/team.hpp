#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "isobit/arithmetic/host_device.hpp"

// A tile's work is written as phases for a team of threads. On a GPU the team is a block (team.cuh). On the
// host one thread plays all of its members in turn.
namespace isobit::surface {

/// Updates of memory that a team shares. Each returns the old value.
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

template <class T>
ISOBIT_INLINE T team_min(T* least, T value) {
#ifdef __CUDA_ARCH__
  return atomicMin(least, value);
#else
  const T old = *least;
  *least = std::min(old, value);
  return old;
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

  /// A phase that calls `copy.put(column, row, copy.get(column, row), member)` over a grid of words.
  template <class Copy>
  void copy(const Copy& copy) {
    constexpr int kColumnsAtOnce = 256;
    std::array<decltype(copy.column(0)), kColumnsAtOnce> columns;
    Member member = first();
    for (int done = 0; done < copy.columns; done += kColumnsAtOnce) {
      const int count = std::min(kColumnsAtOnce, copy.columns - done);
      for (int index = 0; index < count; ++index) columns[index] = copy.column(done + index);
      for (int index = 0; index < copy.rows; ++index) {
        const auto row = copy.row(index);
        for (int at = 0; at < count; ++at) copy.put(columns[at], row, copy.get(columns[at], row), member);
      }
    }
    first() = member;
  }

 private:
  std::vector<Member> members_;
};

}  // namespace isobit::surface
