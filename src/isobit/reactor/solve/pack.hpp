#pragma once

#include <cstring>
#include <type_traits>

#include "isobit/arithmetic/host_device.hpp"

// Stands before a loop over the groups. A CPU's compiler would leave one of more than four rolled up, and its
// values in memory.
#ifdef __CUDACC__
#define ISOBIT_UNROLLED
#else
#define ISOBIT_UNROLLED _Pragma("GCC unroll 8")
#endif

// Kernels are templates on N, the number of groups, so that a cell's groups stay in registers and move
// together. N = 0 stands for any number, and then they go one at a time.
namespace isobit::reactor {

/// Calls `action(std::integral_constant<int, N>)` with the N that serves `groups`.
template <class Action>
void with_groups(int groups, const Action& action) {
  if (groups == 2) return action(std::integral_constant<int, 2>{});
  if (groups == 4) return action(std::integral_constant<int, 4>{});
  action(std::integral_constant<int, 0>{});
}

/// The same with an N for every number from 2 to 8. Only the multigrid's kernels are worth compiling so
/// often.
template <int N = 8, class Action>
void with_few_groups(int groups, const Action& action) {
  if constexpr (N == 1) {
    action(std::integral_constant<int, 0>{});
  } else if (groups == N) {
    action(std::integral_constant<int, N>{});
  } else {
    with_few_groups<N - 1>(groups, action);
  }
}

/// The values of groups that move together.
template <int N>
struct alignas(N > 0 && N % 2 == 0 ? 16 : 8) Pack {
  static constexpr int kSize = N == 0 ? 1 : N;
  double lanes[kSize];

#ifdef __CUDACC__
  ISOBIT_INLINE static Pack load(const double* values) { return *reinterpret_cast<const Pack*>(values); }
  ISOBIT_INLINE void store(double* values) const { *reinterpret_cast<Pack*>(values) = *this; }
#else
  ISOBIT_INLINE static Pack load(const double* values) {
    Pack pack;
    ISOBIT_UNROLLED
    for (int i = 0; i < kSize; ++i) pack.lanes[i] = values[i];
    return pack;
  }
  ISOBIT_INLINE void store(double* values) const {
    ISOBIT_UNROLLED
    for (int i = 0; i < kSize; ++i) values[i] = lanes[i];
  }
#endif
  ISOBIT_INLINE static Pack all(double value) {
    Pack pack;
    for (double& lane : pack.lanes) lane = value;
    return pack;
  }
  ISOBIT_INLINE double operator[](int lane) const { return lanes[lane]; }
  ISOBIT_INLINE void set(int lane, double value) { lanes[lane] = value; }

  template <class Operation>
  ISOBIT_INLINE Pack with(const Pack& other, const Operation& operation) const {
    Pack result;
    ISOBIT_UNROLLED
    for (int i = 0; i < kSize; ++i) result.lanes[i] = operation(lanes[i], other.lanes[i]);
    return result;
  }
};

#ifndef __CUDACC__
template <int N>
struct Register;
template <>
struct Register<2> {
  using Type [[gnu::vector_size(16)]] = double;
};
template <>
struct Register<4> {
  using Type [[gnu::vector_size(32)]] = double;
};

/// The same in a CPU's vector register, where compilers do not put it unasked.
template <int N>
  requires(N == 2 || N == 4)
struct Pack<N> {
  static constexpr int kSize = N;
  using Lanes = typename Register<N>::Type;
  Lanes lanes;

  ISOBIT_INLINE static Pack load(const double* values) {
    Pack pack;
    std::memcpy(&pack.lanes, values, sizeof(Lanes));
    return pack;
  }
  ISOBIT_INLINE void store(double* values) const {
    // A copy of bytes could change any pointer or size, which would then be loaded again.
    for (int i = 0; i < N; ++i) values[i] = lanes[i];
  }
  ISOBIT_INLINE static Pack all(double value) { return {value - Lanes{}}; }
  ISOBIT_INLINE double operator[](int lane) const { return lanes[lane]; }
  ISOBIT_INLINE void set(int lane, double value) { lanes[lane] = value; }

  template <class Operation>
  ISOBIT_INLINE Pack with(const Pack& other, const Operation& operation) const {
    return {operation(lanes, other.lanes)};
  }
};
#endif

template <int N>
ISOBIT_INLINE Pack<N> operator+(const Pack<N>& a, const Pack<N>& b) {
  return a.with(b, [](const auto& x, const auto& y) { return x + y; });
}
template <int N>
ISOBIT_INLINE Pack<N> operator-(const Pack<N>& a, const Pack<N>& b) {
  return a.with(b, [](const auto& x, const auto& y) { return x - y; });
}
template <int N>
ISOBIT_INLINE Pack<N> operator*(const Pack<N>& a, const Pack<N>& b) {
  return a.with(b, [](const auto& x, const auto& y) { return x * y; });
}
template <int N>
ISOBIT_INLINE Pack<N> operator/(const Pack<N>& a, const Pack<N>& b) {
  return a.with(b, [](const auto& x, const auto& y) { return x / y; });
}
template <int N>
ISOBIT_INLINE Pack<N> operator*(double a, const Pack<N>& b) {
  return Pack<N>::all(a) * b;
}
template <int N>
ISOBIT_INLINE void operator+=(Pack<N>& a, const Pack<N>& b) {
  a = a + b;
}
/// This and `smaller` keep a NaN in `a`.
template <int N>
ISOBIT_INLINE Pack<N> larger(const Pack<N>& a, const Pack<N>& b) {
  return a.with(b, [](const auto& x, const auto& y) { return y > x ? y : x; });
}
template <int N>
ISOBIT_INLINE Pack<N> smaller(const Pack<N>& a, const Pack<N>& b) {
  return a.with(b, [](const auto& x, const auto& y) { return y < x ? y : x; });
}

/// A cell's values by group while they are worked on: in registers if N is known, otherwise where they will
/// stay.
template <int N>
class Work {
 public:
  ISOBIT_INLINE explicit Work(double* home) : home_(home) {}
  ISOBIT_INLINE double operator[](int group) const { return N == 0 ? home_[group] : pack_[group]; }
  ISOBIT_INLINE void set(int group, double value) {
    if constexpr (N == 0) {
      home_[group] = value;
    } else {
      pack_.set(group, value);
    }
  }
  ISOBIT_INLINE Pack<N> get(int group) const { return N == 0 ? Pack<N>::load(home_ + group) : pack_; }
  ISOBIT_INLINE void set(int group, const Pack<N>& values) {
    if constexpr (N == 0) {
      values.store(home_ + group);
    } else {
      pack_ = values;
    }
  }
  ISOBIT_INLINE void finish() {
    if constexpr (N != 0) pack_.store(home_);
  }

 private:
  double* home_;
  Pack<N> pack_{};
};

template <class Values>
ISOBIT_INLINE double dot(const double* a, const Values& b, int count) {
  double sum = a[0] * b[0];
  for (int i = 1; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace isobit::reactor
