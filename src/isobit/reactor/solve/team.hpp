#pragma once

#include "isobit/reactor/solve/pack.hpp"

// Kernels are templates on N, the number of groups, so that a cell's groups stay in registers and move
// together. N = 0 stands for any number. A CPU then takes them four at a time, and a GPU shares them out
// among a team of threads.
namespace isobit::reactor {

/// W groups that follow each other. If they are `kWhole`, a cell has no others, so its arrays are aligned.
template <int W, bool kWhole = false>
struct Groups {
  using Values = Pack<W>;
  static constexpr int kSize = W;
  int first = 0;

  /// Their part of an array by group.
  ISOBIT_INLINE Values of(const double* values) const { return Values::load(place(values)); }
  ISOBIT_INLINE void set(double* values, const Values& pack) const { pack.store(place(values)); }
  ISOBIT_INLINE static Values all(double value) { return all_lanes<W>(value); }

  template <class Number>
  ISOBIT_INLINE Number* place(Number* values) const {
#ifdef __CUDA_ARCH__
    if constexpr (kWhole && W % 2 == 0) return static_cast<Number*>(__builtin_assume_aligned(values, 16));
#endif
    return kWhole ? values : values + first;
  }
};

/// The GPU threads for a cell if N is 0: a power of two, and at most a warp.
ISOBIT_HD constexpr int team_size(int groups) {
  if (groups > 8) return groups > 16 ? 32 : 16;
  if (groups > 2) return groups > 4 ? 8 : 4;
  return groups;
}

/// The threads that work on one cell. Only kernels under `launch_cells` may share out work or wait.
template <int N>
struct Team {
  int count;

  ISOBIT_INLINE int groups() const { return N == 0 ? count : N; }

  /// Calls `action(Groups)` for all groups in order, in every thread.
  template <class Action>
  ISOBIT_INLINE void every(const Action& action) const {
    if constexpr (N == 0) {
      in_fours(0, count, action);
    } else {
      action(Groups<N, true>{});
    }
  }
  /// The same for this thread's share, which is the same in each call.
  template <class Action>
  ISOBIT_INLINE void each(const Action& action) const {
    if constexpr (N == 0) {
      each(0, count, action);
    } else {
      every(action);
    }
  }
  /// The same within a range. Shares are the same while `first` is.
  template <class Action>
  ISOBIT_INLINE void each(int first, int end, const Action& action) const {
#ifdef __CUDA_ARCH__
    const int step = N == 0 ? team_size(count) : 1;
    for (int g = first + (N == 0 ? static_cast<int>(threadIdx.x) : 0); g < end; g += step)
      action(Groups<1>{g});
#else
    if constexpr (N == 0) return in_fours(first, end, action);
    for (int g = first; g < end; ++g) action(Groups<1>{g});
#endif
  }

  /// Calls `action(int)` for each group in order, in every thread.
  template <class Action>
  ISOBIT_INLINE void for_groups(const Action& action) const {
    unrolled<N>(action);
    for (int g = 0; N == 0 && g < count; ++g) action(g);
  }
  /// The sum of `terms(Groups)` in the order of the groups, for every thread.
  template <class Terms>
  ISOBIT_INLINE double total(const Terms& terms) const {
    double sum = -0.0;
    every([&](auto g) {
      const auto values = terms(g);
      unrolled<decltype(g)::kSize>([&](int lane) { sum += values[lane]; });
    });
    return sum;
  }

  /// Stands between one thread's writing and another's reading, either way round.
  ISOBIT_INLINE void sync() const {
#ifdef __CUDA_ARCH__
    if constexpr (N == 0) {
      const unsigned leader = threadIdx.y * blockDim.x % 32;
      __syncwarp(~0U >> (32 - team_size(count)) << leader);
    }
#endif
  }
  /// True for one thread.
  ISOBIT_INLINE bool leads() const {
#ifdef __CUDA_ARCH__
    if constexpr (N == 0) return threadIdx.x == 0;
#endif
    return true;
  }

 private:
  template <class Action>
  ISOBIT_INLINE static void in_fours(int first, int end, const Action& action) {
    int g = first;
    for (; g + 4 <= end; g += 4) action(Groups<4>{g});
    for (; g < end; ++g) action(Groups<1>{g});
  }
};

/// Arrays by group that follow each other, while they are worked on: in registers if N is known, otherwise
/// where they will stay.
template <int N, int kArrays = 1>
class Work {
 public:
  ISOBIT_INLINE explicit Work(double* home, int /*groups*/ = 0) : home_(home) {}
  ISOBIT_INLINE Pack<N> get(Groups<N, true>, int array = 0) const { return packs_[array]; }
  ISOBIT_INLINE void set(Groups<N, true>, const Pack<N>& values, int array = 0) { packs_[array] = values; }
  ISOBIT_INLINE void add(Groups<N, true>, const Pack<N>& values, int array = 0) { packs_[array] += values; }
  ISOBIT_INLINE void finish() const {
    unrolled<kArrays>([&](int array) { Groups<N, true>{}.set(home_ + array * N, packs_[array]); });
  }

 private:
  double* home_;
  Pack<N> packs_[kArrays]{};
};

template <int kArrays>
class Work<0, kArrays> {
 public:
  ISOBIT_INLINE explicit Work(double* home, int groups = 0) : home_(home), groups_(groups) {}
  template <int W>
  ISOBIT_INLINE Pack<W> get(Groups<W> g, int array = 0) const {
    return g.of(home_ + array * groups_);
  }
  template <int W>
  ISOBIT_INLINE void set(Groups<W> g, const Pack<W>& values, int array = 0) {
    g.set(home_ + array * groups_, values);
  }
  template <int W>
  ISOBIT_INLINE void add(Groups<W> g, const Pack<W>& values, int array = 0) {
    set(g, get(g, array) + values, array);
  }
  ISOBIT_INLINE void finish() const {}

 private:
  double* home_;
  int groups_;
};

}  // namespace isobit::reactor
