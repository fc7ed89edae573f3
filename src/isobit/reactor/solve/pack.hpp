#pragma once

#include <utility>

#include "isobit/arithmetic/host_device.hpp"

// Stands before the body of a lambda that a CPU's compiler would leave as a call, with its values in memory.
#ifdef __CUDACC__
#define ISOBIT_INLINED
#else
#define ISOBIT_INLINED __attribute__((always_inline))
#endif

namespace isobit::reactor {

/// Calls `action(i)` for each i below `kCount`. Unlike a loop, it is unrolled before a compiler decides which
/// values must live in memory.
template <int kCount, class Action>
ISOBIT_INLINE void unrolled(const Action& action) {
  if constexpr (kCount > 0) {
    unrolled<kCount - 1>(action);
    action(kCount - 1);
  }
}

/// What holds W doubles. A CPU's compiler does not put them in its vector registers unasked.
template <int W>
struct Register {};
template <>
struct Register<1> {
  using Type = double;
};
#ifndef __CUDACC__
template <>
struct Register<2> {
  using Type [[gnu::vector_size(16), gnu::aligned(8)]] = double;
};
template <>
struct Register<4> {
  using Type [[gnu::vector_size(32), gnu::aligned(8)]] = double;
};
#endif
template <int W>
concept FitsRegister = requires { typename Register<W>::Type; };

/// The values of W groups that move together. No lane's result may depend on W, which differs by device.
/// A pack is only ever made whole: setting one lane sends it through memory, and stalls the next load.
template <int W>
struct Pack {
  static constexpr int kHead = W > 4 ? 4 : (W + 1) / 2;
  Pack<kHead> head;
  Pack<W - kHead> tail;

  ISOBIT_INLINE static Pack load(const double* values) {
    return {Pack<kHead>::load(values), Pack<W - kHead>::load(values + kHead)};
  }
  ISOBIT_INLINE void store(double* values) const {
    head.store(values);
    tail.store(values + kHead);
  }
  /// From `lane(i)` for each i from `first` on.
  template <class Lane>
  ISOBIT_INLINE static Pack from(const Lane& lane, int first = 0) {
    return {Pack<kHead>::from(lane, first), Pack<W - kHead>::from(lane, first + kHead)};
  }
  ISOBIT_INLINE double operator[](int lane) const { return lane < kHead ? head[lane] : tail[lane - kHead]; }

  template <class Operation, class... Others>
  ISOBIT_INLINE Pack with(const Operation& operation, const Others&... others) const {
    return {head.with(operation, others.head...), tail.with(operation, others.tail...)};
  }
};

template <int W>
  requires FitsRegister<W>
struct Pack<W> {
  using Lanes = typename Register<W>::Type;
  Lanes lanes;

  ISOBIT_INLINE static Pack load(const double* values) { return {*reinterpret_cast<const Lanes*>(values)}; }
  ISOBIT_INLINE void store(double* values) const { *reinterpret_cast<Lanes*>(values) = lanes; }
  template <class Lane>
  ISOBIT_INLINE static Pack from(const Lane& lane, int first = 0) {
    if constexpr (W == 1) return {lane(first)};
    if constexpr (W == 2) return {Lanes{lane(first), lane(first + 1)}};
    if constexpr (W == 4) return {Lanes{lane(first), lane(first + 1), lane(first + 2), lane(first + 3)}};
  }
  ISOBIT_INLINE double operator[]([[maybe_unused]] int lane) const {
    if constexpr (W == 1) {
      return lanes;
    } else {
      return lanes[lane];
    }
  }

  template <class Operation, class... Others>
  ISOBIT_INLINE Pack with(const Operation& operation, const Others&... others) const {
    return {operation(lanes, others.lanes...)};
  }
};

template <int W>
ISOBIT_INLINE Pack<W> all_lanes(double value) {
  return Pack<W>::from([value](int) { return value; });
}

template <int W>
ISOBIT_INLINE Pack<W> operator+(const Pack<W>& a, const Pack<W>& b) {
  return a.with([](auto x, auto y) { return x + y; }, b);
}
template <int W>
ISOBIT_INLINE Pack<W> operator-(const Pack<W>& a, const Pack<W>& b) {
  return a.with([](auto x, auto y) { return x - y; }, b);
}
template <int W>
ISOBIT_INLINE Pack<W> operator*(const Pack<W>& a, const Pack<W>& b) {
  return a.with([](auto x, auto y) { return x * y; }, b);
}
template <int W>
ISOBIT_INLINE Pack<W> operator/(const Pack<W>& a, const Pack<W>& b) {
  return a.with([](auto x, auto y) { return x / y; }, b);
}
template <int W>
ISOBIT_INLINE Pack<W> operator*(double a, const Pack<W>& b) {
  return all_lanes<W>(a) * b;
}
template <int W>
ISOBIT_INLINE void operator+=(Pack<W>& a, const Pack<W>& b) {
  a = a + b;
}
/// This and `smaller` keep a NaN in `a`.
template <int W>
ISOBIT_INLINE Pack<W> larger(const Pack<W>& a, const Pack<W>& b) {
  return a.with([](auto x, auto y) { return y > x ? y : x; }, b);
}
template <int W>
ISOBIT_INLINE Pack<W> smaller(const Pack<W>& a, const Pack<W>& b) {
  return a.with([](auto x, auto y) { return y < x ? y : x; }, b);
}
/// `then` in the lanes where `test` is negative.
template <int W>
ISOBIT_INLINE Pack<W> where_negative(const Pack<W>& test, const Pack<W>& then, const Pack<W>& otherwise) {
  return test.with([](auto t, auto x, auto y) { return t < 0 ? x : y; }, then, otherwise);
}
template <int W>
ISOBIT_INLINE bool any_negative(const Pack<W>& pack) {
  bool any = false;
  unrolled<W>([&](int lane) { any = any || pack[lane] < 0; });
  return any;
}

template <class Values>
ISOBIT_INLINE double dot(const double* a, const Values& b, int count) {
  double sum = a[0] * b[0];
  for (int i = 1; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace isobit::reactor
