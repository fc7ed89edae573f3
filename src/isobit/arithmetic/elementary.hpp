#pragma once

// Elementary functions for float and double whose results have the same bits on every processor and GPU.
// They have C's names and special cases, and take arguments as <cmath> does. None sets errno.
// This header needs only C++17. docs/arithmetic.md gives the errors and the speed.

#include "isobit/arithmetic/detail/error_function.hpp"
#include "isobit/arithmetic/detail/exponential.hpp"
#include "isobit/arithmetic/detail/hyperbolic.hpp"
#include "isobit/arithmetic/detail/inverse_trigonometric.hpp"
#include "isobit/arithmetic/detail/logarithm.hpp"
#include "isobit/arithmetic/detail/power.hpp"
#include "isobit/arithmetic/detail/roots.hpp"
#include "isobit/arithmetic/detail/single_native.hpp"
#include "isobit/arithmetic/detail/single_precision.hpp"
#include "isobit/arithmetic/detail/trigonometric.hpp"

namespace isobit {

template <class X>
ISOBIT_HD inline detail::Real<X> exp(X x) {
  return detail::evaluate<detail::Exp>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> exp2(X x) {
  return detail::evaluate<detail::Exp2>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> expm1(X x) {
  return detail::evaluate<detail::Expm1>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> log(X x) {
  return detail::evaluate<detail::Log>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> log2(X x) {
  return detail::evaluate<detail::Log2>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> log10(X x) {
  return detail::evaluate<detail::Log10>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> log1p(X x) {
  return detail::evaluate<detail::Log1p>(x);
}

template <class X, class Y>
ISOBIT_HD inline detail::Real<X, Y> pow(X x, Y y) {
  return detail::evaluate<detail::Pow>(x, y);
}

template <class X>
ISOBIT_HD inline detail::Real<X> cbrt(X x) {
  return detail::evaluate<detail::Cbrt>(x);
}

template <class X, class Y>
ISOBIT_HD inline detail::Real<X, Y> hypot(X x, Y y) {
  return detail::evaluate<detail::Hypot>(x, y);
}

template <class X>
ISOBIT_HD inline detail::Real<X> sin(X x) {
  return detail::evaluate<detail::Sin>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> cos(X x) {
  return detail::evaluate<detail::Cos>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> tan(X x) {
  return detail::evaluate<detail::Tan>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> asin(X x) {
  return detail::evaluate<detail::Asin>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> acos(X x) {
  return detail::evaluate<detail::Acos>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> atan(X x) {
  return detail::evaluate<detail::Atan>(x);
}

template <class Y, class X>
ISOBIT_HD inline detail::Real<Y, X> atan2(Y y, X x) {
  return detail::evaluate<detail::Atan2>(y, x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> sinh(X x) {
  return detail::evaluate<detail::Sinh>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> cosh(X x) {
  return detail::evaluate<detail::Cosh>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> tanh(X x) {
  return detail::evaluate<detail::Tanh>(x);
}

template <class X>
ISOBIT_HD inline detail::Real<X> erf(X x) {
  return detail::evaluate<detail::Erf>(x);
}

}  // namespace isobit
