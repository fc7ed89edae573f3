#include <omp.h>

#include "bindings.hpp"
#include "isobit/io/checkpoint_file.hpp"

namespace isobit::python {
namespace {

// nanobind's own translation fails on a message that quotes bytes of a path or deck that are not UTF-8.
template <class Error>
void bind_error(nb::module_& module, const std::string& name, PyObject* base) {
  PyObject* kind = PyErr_NewException(("isobit." + name).c_str(), base, nullptr);
  module.attr(name.c_str()) = nb::handle(kind);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          PyErr_SetObject(static_cast<PyObject*>(raised), to_object(error.what()).ptr());
        }
      },
      kind);
}

}  // namespace
}  // namespace isobit::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace isobit;
  using namespace isobit::python;
  module.attr("version") = ISOBIT_VERSION;
  module.attr("format_version") = kFormatVersion;
  bind_error<InputError>(module, "InputError", PyExc_ValueError);
  bind_error<RunError>(module, "RunError", PyExc_RuntimeError);
  module.def("release_threads", [] { omp_pause_resource_all(omp_pause_hard); });
  bind_elementary(module);
  bind_sums(module);
  bind_examples(module);
  bind_outcomes(module);
  bind_runs(module);
  bind_modes(module);
}
