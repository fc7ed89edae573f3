#include <nanobind/ndarray.h>

#include "bindings.hpp"
#include "isobit/arithmetic/exact_sum.hpp"
#include "isobit/arithmetic/vectorised.hpp"
#include "isobit/compute/tasks.hpp"

// The package gives these functions flat arrays of one length and type.
namespace isobit::python {
namespace {

template <class T, int kAxes = 1>
using Array = nb::ndarray<T, nb::ndim<kAxes>, nb::c_contig, nb::device::cpu>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

int threads_for(std::size_t values) {
  constexpr std::size_t kValuesWorthThreads = 1 << 16;
  return values < kValuesWorthThreads ? 1 : default_threads();
}

template <class T>
void bind_unary(nb::module_& module, const char* name, void (*function)(const T*, T*, std::size_t)) {
  module.def(
      name,
      [function](const Array<T>& result, const Array<const T>& x) {
        for_each_share(
            threads_for(x.size()), static_cast<std::int64_t>(x.size()),
            [&](auto first, auto last) { function(x.data() + first, result.data() + first, last - first); });
      },
      nb::arg().noconvert(), nb::arg().noconvert(), Unlocked());
}

template <class T>
void bind_binary(nb::module_& module, const char* name,
                 void (*function)(const T*, const T*, T*, std::size_t)) {
  module.def(
      name,
      [function](const Array<T>& result, const Array<const T>& x, const Array<const T>& y) {
        for_each_share(threads_for(x.size()), static_cast<std::int64_t>(x.size()),
                       [&](auto first, auto last) {
                         function(x.data() + first, y.data() + first, result.data() + first, last - first);
                       });
      },
      nb::arg().noconvert(), nb::arg().noconvert(), nb::arg().noconvert(), Unlocked());
}

// Many rows are shared among the threads, and so is each of a few long ones.
template <class Total, class T, class Add>
void total_rows(const Array<T>& totals, std::size_t length, const Add& add) {
  const int threads = threads_for(totals.size() * length);
  const auto rows = static_cast<std::int64_t>(totals.size());
  if (rows >= threads) {
    return for_each_share(threads, rows, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t row = first; row < last; ++row) {
        Total total;
        add(total, row * length, length);
        totals(row) = total.template value<T>();
      }
    });
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    std::vector<Total> parts(threads);
    for_each_task(Device::cpu(threads), threads, [&](std::int64_t part, int /*worker*/) {
      const std::size_t first = length * part / threads;
      add(parts[part], row * length + first, length * (part + 1) / threads - first);
    });
    for (int part = 1; part < threads; ++part) parts[0].merge(parts[part]);
    totals(row) = parts[0].template value<T>();
  }
}

template <class T>
void bind_sums(nb::module_& module) {
  module.def(
      "sum_rows",
      [](const Array<T>& totals, const Array<const T, 2>& rows) {
        total_rows<ExactSum>(totals, rows.shape(1),
                             [&](ExactSum& total, std::size_t first, std::size_t count) {
                               total.add(rows.data() + first, count);
                             });
      },
      nb::arg().noconvert(), nb::arg().noconvert(), Unlocked());
  module.def(
      "dot",
      [](const Array<T>& totals, const Array<const T>& x, const Array<const T>& y) {
        total_rows<ExactDot>(totals, x.size(), [&](ExactDot& total, std::size_t first, std::size_t count) {
          total.add_products(x.data() + first, y.data() + first, count);
        });
      },
      nb::arg().noconvert(), nb::arg().noconvert(), nb::arg().noconvert(), Unlocked());
}

template <class T>
void bind_all(nb::module_& module) {
  bind_unary<T>(module, "exp", exp);
  bind_unary<T>(module, "exp2", exp2);
  bind_unary<T>(module, "expm1", expm1);
  bind_unary<T>(module, "log", log);
  bind_unary<T>(module, "log2", log2);
  bind_unary<T>(module, "log10", log10);
  bind_unary<T>(module, "log1p", log1p);
  bind_unary<T>(module, "cbrt", cbrt);
  bind_unary<T>(module, "sin", sin);
  bind_unary<T>(module, "cos", cos);
  bind_unary<T>(module, "tan", tan);
  bind_unary<T>(module, "asin", asin);
  bind_unary<T>(module, "acos", acos);
  bind_unary<T>(module, "atan", atan);
  bind_unary<T>(module, "sinh", sinh);
  bind_unary<T>(module, "cosh", cosh);
  bind_unary<T>(module, "tanh", tanh);
  bind_unary<T>(module, "erf", erf);
  bind_binary<T>(module, "pow", pow);
  bind_binary<T>(module, "hypot", hypot);
  bind_binary<T>(module, "atan2", atan2);
  bind_sums<T>(module);
}

}  // namespace

void bind_arithmetic(nb::module_& module) {
  bind_all<double>(module);
  bind_all<float>(module);
}

}  // namespace isobit::python
