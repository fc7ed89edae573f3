#pragma once

// Sums and dot products that are exact until one final rounding, and so do not depend on the order of terms.

#include <cstddef>
#include <iterator>
#include <stdexcept>
#include <type_traits>

#include "isobit/arithmetic/detail/digits.hpp"
#include "isobit/arithmetic/detail/slices.hpp"

namespace isobit {
namespace detail {

template <class Range>
using ElementOf = std::decay_t<decltype(*std::data(std::declval<const Range&>()))>;

}  // namespace detail

/// Accumulates terms of `Factors` factors each; use it as ExactSum or ExactDot.
///
/// It is trivially copyable, so it can pass between host, device and ranks as bytes. It holds 2^63 terms of
/// any size. Infinities and NaNs give what IEEE addition gives; an exact zero is +0.
template <int Factors>
class ExactAccumulator {
 public:
  static constexpr int kDigits = (Factors * 2098 + 63) / detail::kDigitBits + 1;
  template <int Stride>
  using Digits = detail::Digits<kDigits, Factors * -1074, Stride>;

  ExactAccumulator() = default;

  ISOBIT_INLINE void add(double x) {
    digits().add(x);
    if (__builtin_expect(!detail::is_finite(x), 0)) non_finite_ |= detail::non_finite_kind(x);
    count_term();
  }

  ISOBIT_INLINE void add_product(double x, double y) {
    static_assert(Factors == 2, "products need an ExactDot");
    digits().add(x, y);
    if (__builtin_expect(!detail::is_finite(x) || !detail::is_finite(y), 0))
      non_finite_ |= detail::non_finite_kind(x, y);
    count_term();
  }

  /// Adds an array in host memory, faster than one term at a time.
  template <class T>
  void add(const T* values, std::size_t count) {
    for (std::size_t first = 0; first < count; first += detail::kSliceTerms) {
      detail::add_in_slices(*this, values + first, detail::slice_size(count - first));
    }
  }

  template <class X, class Y>
  void add_products(const X* x, const Y* y, std::size_t count) {
    for (std::size_t first = 0; first < count; first += detail::kSliceTerms) {
      detail::add_products_in_slices(*this, x + first, y + first, detail::slice_size(count - first));
    }
  }

  ISOBIT_HD void merge(const ExactAccumulator& other) { merge_digits(other.words_, other.non_finite_); }

  /// For kernels that keep their own digits, none of which may exceed 2^62 + 2^52.
  ISOBIT_HD void merge_digits(const std::int64_t* words, unsigned non_finite) {
    digits().carry();
    for (int digit = 0; digit < kDigits; ++digit) words_[digit] += words[digit];
    digits().carry();
    terms_ = 0;
    non_finite_ |= non_finite;
  }

  /// The total, correctly rounded to a double or a float. Narrowing the double would round twice.
  template <class T = double>
  ISOBIT_HD T value() const {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>);
    if constexpr (std::is_same_v<T, float>) {
      return detail::narrow_any(round(true));
    } else {
      return round(false);
    }
  }

 private:
  ISOBIT_INLINE Digits<1> digits() { return {words_}; }

  ISOBIT_INLINE void count_term() {
    if (__builtin_expect(++terms_ < detail::kTermsPerCarry, 1)) return;
    digits().carry();
    terms_ = 0;
  }

  ISOBIT_HD double round(bool to_odd) const {
    if (non_finite_ == detail::kUndefined) return detail::not_a_number();
    if (non_finite_ != 0)
      return non_finite_ == detail::kPlusInfinite ? detail::infinity() : -detail::infinity();
    ExactAccumulator copy = *this;
    return copy.digits().round(to_odd);
  }

  std::int64_t words_[kDigits] = {};
  int terms_ = 0;  // since the last carry
  unsigned non_finite_ = 0;
};

using ExactSum = ExactAccumulator<1>;
using ExactDot = ExactAccumulator<2>;

/// The correctly rounded sum of a span, vector or array of floats or doubles.
template <class Range>
auto sum(const Range& values) {
  ExactSum total;
  total.add(std::data(values), std::size(values));
  return total.value<detail::ElementOf<Range>>();
}

/// The correctly rounded dot product, even where single products would overflow or underflow.
template <class RangeX, class RangeY>
auto dot(const RangeX& x, const RangeY& y) {
  if (std::size(x) != std::size(y)) throw std::invalid_argument("isobit::dot needs ranges of equal length");
  ExactDot total;
  total.add_products(std::data(x), std::data(y), std::size(x));
  return total.value<std::common_type_t<detail::ElementOf<RangeX>, detail::ElementOf<RangeY>>>();
}

}  // namespace isobit
