#include "isobit/run/modes.hpp"

namespace isobit {

Value study_modes(const Setting& root, const DeviceRequest& request, const surface::ModeStudy& study) {
  if (!(study.tolerance > 0)) throw InputError("--tolerance must be greater than 0");
  if (!(study.confidence > 0 && study.confidence < 1))
    throw InputError("--confidence must lie between 0 and 1, as 0.99 does");
  if (study.most_runs < 2) throw InputError("--most-runs must be 2 or more");
  if (!root["solver"].is_word("surface"))
    root["solver"].fail(R"(only a surface has update modes; give a case with solver = "surface")");
  const surface::SurfaceCase surface = surface::read_surface_case(root, true);
  Plan plan = surface::plan_of_study(surface, request.threads);
  const Device device = choose_device(plan, request);
  Value report = surface::compare_modes(surface, device, study);
  report["device"] = device.is_gpu() ? "gpu" : "cpu";
  report["device_name"] = device.name();
  return report;
}

}  // namespace isobit
