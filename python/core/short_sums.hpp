#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "isobit/arithmetic/detail/pair.hpp"
#include "isobit/arithmetic/exact_sum.hpp"
#include "isobit/compute/segments.hpp"

// Many short sums side by side. Two doubles nearly always do for one, and an ExactSum takes the others.
namespace isobit::python {

/// The most columns that are summed together, so that memory is read in long runs, and their most terms.
inline constexpr std::int64_t kBand = 480;
inline constexpr std::int64_t kRows = 248;

using Adjacent = std::integral_constant<std::int64_t, 1>;

/// Term `row` of column `index` is `terms[row * row_stride + index * column_stride]`.
template <class T, class Stride = Adjacent>
struct Columns {
  const T* terms;
  std::int64_t width;
  std::int64_t rows;
  std::int64_t row_stride;
  Stride column_stride{};

  ISOBIT_INLINE T at(std::int64_t row, std::int64_t index) const {
    return terms[row * row_stride + index * column_stride];
  }
};

/// The sum of each column as hi + lo, where lo adds up what the additions to hi have rounded off.
template <class T, class Stride>
class ShortSums {
 public:
  explicit ShortSums(const Columns<T, Stride>& columns) : columns_(columns) {
    const std::int64_t width = columns.width;
    std::int64_t row = columns.rows % 2;
    row == 0 ? add_rows<0, true>(0, 0, width) : add_rows<1, true>(0, 0, width);
    for (; row + kAtOnce <= columns.rows; row += kAtOnce) {
      for (std::int64_t from = 0; from < width; from += kStretch) {
        const std::int64_t to = std::min(from + kStretch, width);
        if constexpr (std::is_same_v<Stride, Adjacent>) prefetch_rows(row + kAtOnce, from, to);
        add_rows<kAtOnce>(row, from, to);
      }
    }
    for (; row < columns.rows; row += 2) add_rows<2>(row, 0, width);
  }

  void add_to(ExactSum& total, std::int64_t index) const {
    if (is_exact(index) && detail::is_finite(hi_[index] + lo_[index])) {
      total.add(hi_[index]);
      total.add(lo_[index]);
      return;
    }
    std::array<T, kRows> gathered;
    for (std::int64_t row = 0; row < columns_.rows; ++row) gathered[row] = columns_.at(row, index);
    total.add(gathered.data(), columns_.rows);
  }

  /// Where both ends of the range that a sum must lie in round to one number, the sum does too.
  void round(T* __restrict results) const {
    constexpr T kUnsettled = std::numeric_limits<T>::quiet_NaN();
    for (std::int64_t index = 0; index < columns_.width; ++index) {
      const double most = doubt(index);
      const auto low = static_cast<T>(hi_[index] + (lo_[index] - most));
      const auto high = static_cast<T>(hi_[index] + (lo_[index] + most));
      results[index] = low == high ? high : kUnsettled;
    }
    for (std::int64_t index = 0; index < columns_.width; ++index) {
      if (!std::isnan(results[index])) continue;
      ExactSum total;
      add_to(total, index);
      results[index] = total.value<T>();
    }
  }

 private:
  /// Terms below this are not trusted, as the process may flush their parts to zero.
  static constexpr double kTiny = 0x1p-900;
  /// The rows and the columns that are added at a time.
  static constexpr int kAtOnce = 8;
  static constexpr int kStretch = 32;

  /// A band's rows end before the processor has learnt to fetch them by itself.
  ISOBIT_INLINE void prefetch_rows(std::int64_t first, std::int64_t from, std::int64_t to) const {
    for (std::int64_t row = first; row < std::min(first + kAtOnce, columns_.rows); ++row) {
      for (std::int64_t index = from; index < to; index += 64 / sizeof(T))
        __builtin_prefetch(columns_.terms + row * columns_.row_stride + index, 0, 2);
    }
  }

  template <int kCount, bool kStarts = false>
  ISOBIT_INLINE void add_rows(std::int64_t first, std::int64_t from, std::int64_t to) {
    const Columns<T, Stride> columns = columns_;
    ISOBIT_INDEPENDENT_ITEMS
    for (std::int64_t index = from; index < to; ++index) {
      double hi = kStarts ? 0 : hi_[index];
      double lo = kStarts ? 0 : lo_[index];
      double largest = kStarts ? 0 : largest_[index];
      double least = kStarts ? detail::infinity() : least_[index];
      for (int row = 0; row < kCount; ++row) {
        const double term = columns.at(first + row, index);
        const detail::Pair sum = detail::two_sum(hi, term);
        hi = sum.hi;
        lo += sum.lo;
        const double size = std::abs(term);
        // For a zero this is a NaN, which the comparison passes over.
        const double below = detail::from_bits(detail::bits(size) - 1);
        largest = size > largest ? size : largest;
        least = below < least ? below : least;
      }
      hi_[index] = hi;
      lo_[index] = lo;
      largest_[index] = largest;
      least_[index] = least;
    }
  }

  /// Each of n additions rounds off at most 2^-53 of n times the largest term, so lo never exceeds this.
  ISOBIT_INLINE double most_lo(std::int64_t index) const {
    return largest_[index] * (0x1p-53 * static_cast<double>(columns_.rows * columns_.rows));
  }

  /// Short of an overflow. lo is a multiple of the least term's last place, and holds 2^53 of those.
  ISOBIT_INLINE bool is_exact(std::int64_t index) const {
    constexpr auto kSpare = static_cast<double>(std::int64_t{1} << (53 - std::numeric_limits<T>::digits));
    return detail::all(least_[index] >= kTiny, most_lo(index) <= least_[index] * kSpare);
  }

  /// More than hi + lo can be off by. For a float it also covers the rounding to a double on the way.
  ISOBIT_INLINE double doubt(std::int64_t index) const {
    if constexpr (std::is_same_v<T, float>) {
      return detail::all(is_exact(index), lo_[index] == 0) ? 0 : 4 * most_lo(index);
    } else {
      return is_exact(index) ? 0 : most_lo(index) * (0x1p-51 * kRows) + kTiny;
    }
  }

  Columns<T, Stride> columns_;
  alignas(64) std::array<double, kBand> hi_;
  std::array<double, kBand> lo_;
  std::array<double, kBand> largest_;
  /// Just below the least size that is not zero.
  std::array<double, kBand> least_;
};

}  // namespace isobit::python
