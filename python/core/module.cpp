#include <omp.h>

#include "bindings.hpp"
#include "isobit/io/checkpoint_file.hpp"

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace isobit;
  using namespace isobit::python;
  module.attr("version") = ISOBIT_VERSION;
  module.attr("format_version") = kFormatVersion;
  nb::exception<InputError>(module, "InputError", PyExc_ValueError).attr("__module__") = "isobit";
  nb::exception<RunError>(module, "RunError", PyExc_RuntimeError).attr("__module__") = "isobit";
  module.def("release_threads", [] { omp_pause_resource_all(omp_pause_hard); });
  bind_arithmetic(module);
  bind_examples(module);
  bind_outcomes(module);
  bind_runs(module);
  bind_modes(module);
}
