#pragma once

// Sums and dot products that are exact until one final rounding, and so do not depend on the order of terms.

#include <span>
#include <stdexcept>

#include "isobit/arithmetic/detail/digits.hpp"

namespace isobit {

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
    non_finite_ |= digits().add(x);
    count_term();
  }

  ISOBIT_INLINE void add_product(double x, double y)
    requires(Factors == 2)
  {
    non_finite_ |= digits().add(x, y);
    count_term();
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

  /// The total, correctly rounded.
  ISOBIT_HD double value() const { return round(false); }

  /// The total, correctly rounded to a float; narrowing value() would round twice.
  ISOBIT_HD float float_value() const { return detail::narrow_any(round(true)); }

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

/// The correctly rounded sum.
inline double sum(std::span<const double> values) {
  ExactSum total;
  for (const double value : values) total.add(value);
  return total.value();
}

}  // namespace isobit
