#include "flat_arrays.hpp"
#include "isobit/arithmetic/vectorised.hpp"
#include "isobit/compute/tasks.hpp"

namespace isobit::python {
namespace {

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
}

}  // namespace

void bind_elementary(nb::module_& module) {
  bind_all<double>(module);
  bind_all<float>(module);
}

}  // namespace isobit::python
