#include <algorithm>

#include "flat_arrays.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/compute/tasks.hpp"
#include "short_sums.hpp"

namespace isobit::python {
namespace {

// Adds `width` neighbouring columns of `count` terms each.
template <class T>
void add_columns(ExactSum* totals, const T* terms, std::int64_t width, std::int64_t count,
                 std::int64_t stride) {
  if (stride == 1) return totals->add(terms, count);
  // Short rows that follow each other are taken as one, which fills the vectors.
  constexpr std::int64_t kWide = 64;
  const std::int64_t joined = width == stride ? std::min(pieces(kWide, width), pieces(count + 1, kRows)) : 1;
  const std::int64_t rows = count / joined;
  for (std::int64_t first = 0; first < rows; first += kRows) {
    const ShortSums sums(Columns<T>{terms + first * joined * stride, joined * width,
                                    std::min(kRows, rows - first), joined * stride});
    for (std::int64_t start = 0; start < joined * width; start += width) {
      for (std::int64_t index = 0; index < width; ++index) sums.add_to(totals[index], start + index);
    }
  }
  for (std::int64_t row = rows * joined; row < count; ++row) {
    for (std::int64_t index = 0; index < width; ++index) totals[index].add(terms[row * stride + index]);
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
  if (length <= kRows) return ShortSums(Columns<T>{terms, width, length, stride}).round(results);
  total_on_threads<ExactSum>(threads, results, width, length,
                             [&](ExactSum* totals, std::int64_t first, std::int64_t count) {
                               add_columns(totals, terms + first * stride, width, count, stride);
                             });
}

// Sums that are too few in each layer to fill a vector are taken across the layers.
template <class T>
void sum_across_layers(int threads, T* results, const T* terms, std::int64_t layers, std::int64_t length,
                       std::int64_t stride) {
  const std::int64_t layer_size = length * stride;
  // So many stay in the nearest cache.
  const std::int64_t band = std::clamp<std::int64_t>(2048 / (layer_size + 1) / 8 * 8, 8, kBand);
  for_each_share(threads, layers, [&](std::int64_t first, std::int64_t last) {
    std::array<T, kBand> rounded;
    for (; first < last; first += band) {
      const std::int64_t width = std::min(band, last - first);
      // The processor does not foresee reads that jump from layer to layer.
      for (std::int64_t at = 0; at < width * layer_size; at += 64 / sizeof(T))
        __builtin_prefetch(terms + first * layer_size + at);
      for (std::int64_t column = 0; column < stride; ++column) {
        ShortSums(
            Columns<T, std::int64_t>{terms + first * layer_size + column, width, length, stride, layer_size})
            .round(rounded.data());
        for (std::int64_t index = 0; index < width; ++index)
          results[(first + index) * stride + column] = rounded[index];
      }
    }
  });
}

// Many bands are shared among the threads, and so is each of a few long ones.
template <class T>
void sum_middle_axis(const Array<T, 2>& totals, const Array<const T, 3>& terms) {
  const auto layers = static_cast<std::int64_t>(terms.shape(0));
  const auto length = static_cast<std::int64_t>(terms.shape(1));
  const auto stride = static_cast<std::int64_t>(terms.shape(2));
  if (totals.size() == 0) return;
  const int threads = threads_for(terms.size());
  constexpr std::int64_t kFewColumns = 8;
  if (stride < kFewColumns && length <= kRows)
    return sum_across_layers(threads, totals.data(), terms.data(), layers, length, stride);
  const std::int64_t bands = pieces(stride, kBand);
  const std::int64_t count = layers * bands;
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
