#pragma once

// A fixed-point number wide enough for any double, or any product of two (Kulisch's accumulator).
// Its 52-bit digits lie in signed 64-bit words, so that hundreds of terms fit between carries.

#include "isobit/arithmetic/detail/operations.hpp"

namespace isobit::detail {

inline constexpr int kDigitBits = 52;
/// A term adds under 2^53 to a digit.
inline constexpr int kTermsPerCarry = 512;

/// The terms that the digits cannot hold, as bits. Both infinities together make a NaN, and so stand for one.
inline constexpr unsigned kPlusInfinite = 1, kMinusInfinite = 2, kUndefined = 3;

/// A finite double as significand 2^(position - 1074).
struct Unpacked {
  std::uint64_t significand;
  unsigned position;
};

ISOBIT_INLINE std::uint32_t high_magnitude(double x) { return high_word(x) & 0x7FFFFFFF; }
ISOBIT_INLINE bool is_finite(double x) { return high_magnitude(x) < 0x7FF00000; }

/// 0 for a finite term.
ISOBIT_INLINE unsigned non_finite_kind(double x) {
  if (is_finite(x)) return 0;
  if (is_nan(x)) return kUndefined;
  return sign_bit(x) ? kMinusInfinite : kPlusInfinite;
}

ISOBIT_INLINE unsigned non_finite_kind(double x, double y) {
  return is_finite(x) && is_finite(y) ? 0 : non_finite_kind(mul(x, y));
}

ISOBIT_INLINE Unpacked unpack(double x) {
  const unsigned exponent = high_magnitude(x) >> 20;
  const unsigned position = (exponent > 1 ? exponent : 1) - 1;
  const std::uint32_t high = high_magnitude(x) - (position << 20);
  return {(std::uint64_t{high} << 32) | (bits(x) & 0xFFFFFFFF), position};
}

/// position / kDigitBits, for any position in a product.
ISOBIT_INLINE unsigned digit_at(unsigned position) { return position * 20165 >> 20; }

/// A view of `Count` digits, `Stride` words apart, of which the first has the weight 2^LowestExponent.
template <int Count, int LowestExponent, int Stride = 1>
struct Digits {
  std::int64_t* words;

  ISOBIT_INLINE std::int64_t& operator[](unsigned digit) const { return words[digit * Stride]; }

  /// A term that is not finite leaves nonsense in the digits; the caller notes its kind, which overrules
  /// them.
  ISOBIT_INLINE void add(double x) const {
    Unpacked term = unpack(x);
    const unsigned position = term.position + (-1074 - LowestExponent);
    const unsigned digit = digit_at(position);
    const unsigned shift = position - digit * kDigitBits;
    // In two's complement the low digit is positive and the high one takes the sign.
    const std::int64_t sign = static_cast<std::int64_t>(bits(x)) >> 63;
    const std::int64_t value = (static_cast<std::int64_t>(term.significand) ^ sign) - sign;
    std::int64_t* const word = &(*this)[digit];
    word[0] += static_cast<std::int64_t>((static_cast<std::uint64_t>(value) << shift) & kFractionBits);
    word[Stride] += value >> (kDigitBits - shift);
  }

  /// Adds x y.
  ISOBIT_INLINE void add(double x, double y) const {
    static_assert(LowestExponent == -2 * 1074);
    Unpacked a = unpack(x);
    Unpacked b = unpack(y);
    WideProduct p = multiply_wide(a.significand, b.significand);
    const unsigned digit = digit_at(a.position + b.position);
    const unsigned shift = a.position + b.position - digit * kDigitBits;
    const std::uint64_t low = p.low & kFractionBits;
    const std::uint64_t high = (p.high << 12) | (p.low >> kDigitBits);
    const std::uint64_t pieces[] = {(low << shift) & kFractionBits,
                                    ((high << shift) & kFractionBits) | (low >> (kDigitBits - shift)),
                                    high >> (kDigitBits - shift)};
    const std::int64_t sign = static_cast<std::int64_t>(bits(x) ^ bits(y)) >> 63;
    for (unsigned i = 0; i < 3; ++i)
      (&(*this)[digit])[i * Stride] += (static_cast<std::int64_t>(pieces[i]) ^ sign) - sign;
  }

  /// Leaves each digit between 0 and 2^52, except the last, which takes the sign.
  ISOBIT_HD void carry() const {
    std::int64_t carried = 0;
    for (unsigned digit = 0; digit + 1 < Count; ++digit) {
      const std::int64_t word = (*this)[digit] + carried;
      (*this)[digit] = word & static_cast<std::int64_t>(kFractionBits);
      carried = word >> kDigitBits;
    }
    (*this)[Count - 1] += carried;
  }

  /// The nearest double, ties to even; or, to prepare a second rounding, the odd one of the two nearest.
  /// Overwrites the digits.
  ISOBIT_HD double round(bool to_odd) const {
    carry();
    const bool negative = (*this)[Count - 1] < 0;
    if (negative) {
      for (unsigned digit = 0; digit < Count; ++digit) (*this)[digit] = -(*this)[digit];
      carry();
    }
    return from_bits(round_magnitude(to_odd) | (negative ? kSignBit : 0));
  }

 private:
  ISOBIT_HD std::uint64_t round_magnitude(bool to_odd) const {
    int top = Count - 1;
    while (top >= 0 && (*this)[top] == 0) --top;
    if (top < 0) return 0;
    const int leading =
        top * kDigitBits + static_cast<int>(bits(static_cast<double>((*this)[top])) >> 52) - 1023;
    const int smallest = -1074 - LowestExponent;
    const int last = leading - 52 > smallest ? leading - 52 : smallest;
    if (last - smallest >= 0x7FE) return kInfinityBits;

    // The significand, one bit more, and whether anything lies below that.
    std::uint64_t kept = 0;
    bool sticky = false;
    for (int digit = 0; digit <= top; ++digit) {
      const auto word = static_cast<std::uint64_t>((*this)[digit]);
      const int up = digit * kDigitBits - (last - 1);
      const int down = up < -63 ? 63 : -up;
      kept |= up >= 0 ? word << up : word >> down;
      sticky = sticky || (up < 0 && (word >> down << down) != word);
    }
    const std::uint64_t truncated = (static_cast<std::uint64_t>(last - smallest) << 52) + (kept >> 1);
    const bool half = (kept & 1) != 0;
    if (to_odd) return truncated | (half || sticky ? 1 : 0);
    return truncated + (half && (sticky || (truncated & 1) != 0) ? 1 : 0);
  }
};

}  // namespace isobit::detail
