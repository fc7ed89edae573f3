#include "isobit/run/modes.hpp"

#include "bindings.hpp"

namespace isobit::python {

void bind_modes(nb::module_& module) {
  module.def("modes", [](const Setting& root, const DeviceRequest& device, double tolerance,
                         double confidence, int most_runs, nb::handle on_progress) {
    const surface::ModeStudy study{tolerance, confidence, most_runs, reporting_to(on_progress)};
    return to_object(unlocked([&] { return study_modes(root, device, study); }));
  });
}

}  // namespace isobit::python
