#include <algorithm>
#include <array>
#include <optional>

#include "flat_arrays.hpp"
#include "isobit/arithmetic/detail/pair.hpp"
#include "isobit/arithmetic/exact_sum.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/compute/tasks.hpp"

namespace isobit::python {
namespace {

/// Up to this many terms, clearing and rounding an ExactSum would be most of the work.
constexpr std::int64_t kFewTerms = 24;
/// Columns that are summed together, so that memory is read in whole lines.
constexpr std::int64_t kBand = 16;

// Nothing unless two doubles hold the sum exactly. Tiny terms are left alone, as the process may flush them.
template <class T>
std::optional<T> sum_of_few(const T* terms, std::int64_t count, std::int64_t stride) {
  detail::Pair total{0, 0};
  for (std::int64_t index = 0; index < count; ++index) {
    const double term = terms[index * stride];
    const detail::Pair high = detail::two_sum(total.hi, term);
    const detail::Pair low = detail::two_sum(total.lo, high.lo);
    if (low.lo != 0 || (std::abs(term) < 0x1p-900 && detail::bits(term) != 0)) return std::nullopt;
    total = {high.hi, low.hi};
  }
  // A float must not be rounded twice.
  if (std::is_same_v<T, float> && total.lo != 0) return std::nullopt;
  return static_cast<T>(detail::rounded(total));
}

// Adds `width` neighbouring columns of `count` terms each.
template <class T>
void add_columns(ExactSum* totals, const T* terms, std::int64_t width, std::int64_t count,
                 std::int64_t stride) {
  if (stride == 1) return totals->add(terms, count);
  constexpr std::int64_t kRows = 248;
  std::array<std::array<T, kRows>, kBand> columns;
  for (std::int64_t first = 0; first < count; first += kRows) {
    const std::int64_t rows = std::min(kRows, count - first);
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < width; ++column)
        columns[column][row] = terms[(first + row) * stride + column];
    }
    for (std::int64_t column = 0; column < width; ++column) totals[column].add(columns[column].data(), rows);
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
void sum_band(int threads, T* results, const T* terms, std::int64_t width, std::int64_t length,
              std::int64_t stride) {
  std::int64_t done = 0;
  for (; length <= kFewTerms && done < width; ++done) {
    const std::optional<T> total = sum_of_few(terms + done, length, stride);
    if (!total) break;
    results[done] = *total;
  }
  if (done == width) return;
  total_on_threads<ExactSum>(threads, results + done, width - done, length,
                             [&](ExactSum* totals, std::int64_t first, std::int64_t count) {
                               add_columns(totals, terms + first * stride + done, width - done, count,
                                           stride);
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
