#include <algorithm>
#include <array>

#include "flat_arrays.hpp"
#include "isobit/arithmetic/detail/pair.hpp"
#include "isobit/arithmetic/exact_sum.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/compute/tasks.hpp"

namespace isobit::python {
namespace {

/// Columns that are summed together, so that memory is read in long runs.
constexpr std::int64_t kBand = 480;
/// The most terms of a Column.
constexpr std::int64_t kRows = 248;
/// Fewer columns than this do not fill a vector, and more than kFewTerms of each are quicker in an ExactSum.
constexpr std::int64_t kFewColumns = 8;
constexpr std::int64_t kFewTerms = 24;

/// A sum in two doubles, which nearly always hold it exactly.
struct ShortSum {
  double hi = 0;
  double lo = 0;
  std::uint64_t lost = 0;  ///< 0 while they do

  // Tiny terms are not trusted, as the process may flush them.
  ISOBIT_INLINE void add(double term) {
    const detail::Pair high = detail::two_sum(hi, term);
    const detail::Pair low = detail::two_sum(lo, high.lo);
    hi = high.hi;
    lo = low.hi;
    lost |= (detail::bits(low.lo) | (std::abs(term) < 0x1p-900 ? detail::bits(term) : 0)) << 1;
  }
};

template <class T>
struct Column {
  const T* terms;
  std::int64_t count;
  std::int64_t stride;

  void add_to(ExactSum& total, const ShortSum& sum) const {
    if (sum.lost == 0) {
      total.add(sum.hi);
      total.add(sum.lo);
      return;
    }
    std::array<T, kRows> gathered;
    for (std::int64_t row = 0; row < count; ++row) gathered[row] = terms[row * stride];
    total.add(gathered.data(), count);
  }

  T rounded(const ShortSum& sum) const {
    // A float must not be rounded twice.
    if (sum.lost == 0 && (std::is_same_v<T, double> || sum.lo == 0))
      return static_cast<T>(detail::rounded({sum.hi, sum.lo}));
    return rounded_slowly(sum);
  }

  [[gnu::noinline]] T rounded_slowly(const ShortSum& sum) const {
    ExactSum total;
    add_to(total, sum);
    return total.value<T>();
  }
};

template <class T, class Take>
[[gnu::noinline]] void add_side_by_side(const T* terms, std::int64_t width, std::int64_t rows,
                                        std::int64_t stride, const Take& take) {
  std::array<double, kBand> hi{};
  std::array<double, kBand> lo{};
  std::array<std::uint64_t, kBand> lost{};
  const auto add_rows = [&](std::int64_t first, auto count) {
    for (std::int64_t index = 0; index < width; ++index) {
      ShortSum sum{hi[index], lo[index], lost[index]};
      for (int row = 0; row < count; ++row) sum.add(terms[(first + row) * stride + index]);
      hi[index] = sum.hi;
      lo[index] = sum.lo;
      lost[index] = sum.lost;
    }
  };
  std::int64_t row = 0;
  for (; row + 4 <= rows; row += 4) add_rows(row, std::integral_constant<int, 4>());
  for (; row < rows; ++row) add_rows(row, std::integral_constant<int, 1>());
  for (std::int64_t index = 0; index < width; ++index)
    take(index, Column<T>{terms + index, rows, stride}, ShortSum{hi[index], lo[index], lost[index]});
}

// Calls `take(index, column, sum)` for `width` neighbouring columns.
template <class T, class Take>
ISOBIT_INLINE void for_each_column(const T* terms, std::int64_t width, std::int64_t rows, std::int64_t stride,
                                   const Take& take) {
  if (width >= kFewColumns) return add_side_by_side(terms, width, rows, stride, take);
  for (std::int64_t index = 0; index < width; ++index) {
    ShortSum sum{.lost = rows > kFewTerms ? 1U : 0U};
    for (std::int64_t row = 0; rows <= kFewTerms && row < rows; ++row) sum.add(terms[row * stride + index]);
    take(index, Column<T>{terms + index, rows, stride}, sum);
  }
}

// Adds `width` neighbouring columns of `count` terms each.
template <class T>
void add_columns(ExactSum* totals, const T* terms, std::int64_t width, std::int64_t count,
                 std::int64_t stride) {
  if (stride == 1) return totals->add(terms, count);
  for (std::int64_t first = 0; first < count; first += kRows) {
    for_each_column(terms + first * stride, width, std::min(kRows, count - first), stride,
                    [&](std::int64_t index, const Column<T>& column, const ShortSum& sum) {
                      column.add_to(totals[index], sum);
                    });
  }
}

// `add(totals, first, count)` adds a range of the terms of `width` totals.
template <class Total, class T, class Add>
void total_on_threads(int threads, T* results, std::int64_t width, std::int64_t length, const Add& add) {
  std::vector<Total> parts(threads * width);
  for_each_task(Device::cpu(threads), threads, [&](std::int64_t part, int /*worker*/) {
    const std::int64_t first = length * part / threads;
    add(&parts[part * width], first, length * (part + 1) / threads - first);
  });
  for (std::int64_t part = width; part < std::ssize(parts); ++part) parts[part % width].merge(parts[part]);
  for (std::int64_t column = 0; column < width; ++column) results[column] = parts[column].template value<T>();
}

template <class T>
ISOBIT_INLINE void sum_band(int threads, T* results, const T* terms, std::int64_t width, std::int64_t length,
                            std::int64_t stride) {
  if (length <= (stride == 1 ? kFewTerms : kRows)) {
    return for_each_column(terms, width, length, stride,
                           [&](std::int64_t index, const Column<T>& column, const ShortSum& sum) {
                             results[index] = column.rounded(sum);
                           });
  }
  total_on_threads<ExactSum>(threads, results, width, length,
                             [&](ExactSum* totals, std::int64_t first, std::int64_t count) {
                               add_columns(totals, terms + first * stride, width, count, stride);
                             });
}

// Many bands are shared among the threads, and so is each of a few long ones.
template <class T>
void sum_middle_axis(const Array<T, 2>& totals, const Array<const T, 3>& terms) {
  const auto length = static_cast<std::int64_t>(terms.shape(1));
  const auto stride = static_cast<std::int64_t>(terms.shape(2));
  if (totals.size() == 0) return;
  const std::int64_t bands = pieces(stride, kBand);
  const std::int64_t count = static_cast<std::int64_t>(terms.shape(0)) * bands;
  const int threads = threads_for(terms.size());
  const auto sum_bands = [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t band = first; band < last; ++band) {
      const std::int64_t outer = bands == 1 ? band : band / bands;
      const std::int64_t column = (band - outer * bands) * kBand;
      sum_band(count < threads ? threads : 1, totals.data() + outer * stride + column,
               terms.data() + outer * length * stride + column, std::min(kBand, stride - column), length,
               stride);
    }
  };
  if (count < threads) return sum_bands(0, count);
  for_each_share(threads, count, sum_bands);
}

template <class T>
void dot(const Array<T>& total, const Array<const T>& x, const Array<const T>& y) {
  total_on_threads<ExactDot>(threads_for(x.size()), total.data(), 1, static_cast<std::int64_t>(x.size()),
                             [&](ExactDot* part, std::int64_t first, std::int64_t count) {
                               part->add_products(x.data() + first, y.data() + first, count);
                             });
}

template <class T>
void bind_of_type(nb::module_& module) {
  module.def("sum_middle_axis", sum_middle_axis<T>, nb::arg().noconvert(), nb::arg().noconvert(), Unlocked());
  module.def("dot", dot<T>, nb::arg().noconvert(), nb::arg().noconvert(), nb::arg().noconvert(), Unlocked());
}

}  // namespace

void bind_sums(nb::module_& module) {
  bind_of_type<double>(module);
  bind_of_type<float>(module);
}

}  // namespace isobit::python
