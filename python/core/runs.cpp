#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <csignal>

#include "bindings.hpp"
#include "isobit/run/case.hpp"
#include "isobit/run/driver.hpp"
#include "isobit/run/progress.hpp"
#include "isobit/run/simulation.hpp"

namespace isobit::python {
namespace {

namespace fs = std::filesystem;

std::vector<Override> overrides_of(const nb::dict& settings) {
  std::vector<Override> overrides;
  for (const auto [key, value] : settings) overrides.push_back({nb::cast<std::string>(key), to_value(value)});
  return overrides;
}

Setting load(nb::handle source, const nb::dict& settings) {
  const bool is_tree = nb::isinstance<nb::dict>(source);
  const fs::path path = is_tree ? "" : nb::cast<fs::path>(source);
  Value tree = is_tree ? to_value(source) : read_tree(path);
  apply_overrides(tree, overrides_of(settings));
  return Setting::root(std::move(tree), path.parent_path());
}

// An exception in `on_progress` stops the run as a signal does, with a checkpoint.
void run_into_folder(const Setting& root, const DeviceRequest& device, const fs::path& folder, bool overwrite,
                     bool resume, nb::handle on_progress, nb::handle on_warning) {
  std::optional<nb::python_error> interruption;
  const Simulation::Progress report = reporting_to(on_progress);
  const RunOptions options{.device = device,
                           .folder = folder,
                           .use = {.overwrite = overwrite, .resume = resume},
                           .on_progress =
                               [&](double share) {
                                 try {
                                   report(share);
                                 } catch (nb::python_error& error) {
                                   interruption.emplace(std::move(error));
                                 }
                               },
                           .on_warning =
                               [&](const std::string& warning) {
                                 const nb::gil_scoped_acquire locked;
                                 on_warning(to_object(warning));
                               },
                           .stop_signal = [&] { return interruption ? SIGINT : 0; }};
  try {
    unlocked([&] { run_case(root, options); });
  } catch (const Unfinished& stop) {
    if (!interruption) throw;
    interruption->value().attr("add_note")(stop.what());
  }
  if (interruption) throw std::move(*interruption);
}

void bind_simulation(nb::module_& module) {
  nb::class_<Simulation>(module, "Simulation")
      .def(nb::init<Setting, const DeviceRequest&>(), Unlocked())
      .def("take_warnings", [](Simulation& simulation) { return to_object(simulation.take_warnings()); })
      .def("finished", &Simulation::finished)
      .def("progress", &Simulation::progress)
      .def("time", &Simulation::time)
      .def("advance", &Simulation::advance, Unlocked())
      .def("inspect", &Simulation::inspect, Unlocked())
      .def(
          "advance_to",
          [](Simulation& simulation, double time, nb::handle on_progress) {
            simulation.advance_to(time, reporting_to(on_progress));
          },
          Unlocked())
      .def(
          "finish",
          [](Simulation& simulation, nb::handle on_progress) {
            return simulation.finish(reporting_to(on_progress));
          },
          Unlocked())
      .def("change",
           [](Simulation& simulation, const nb::dict& settings) {
             const std::vector<Override> overrides = overrides_of(settings);
             unlocked([&] { simulation.change(overrides); });
           })
      .def(
          "replace",
          [](Simulation& simulation, const std::string& name,
             const nb::ndarray<const double, nb::c_contig, nb::device::cpu>& values) {
            simulation.replace({name,
                                {values.shape_ptr(), values.shape_ptr() + values.ndim()},
                                {values.data(), values.size()}});
          },
          Unlocked());
}

}  // namespace

Simulation::Progress reporting_to(nb::handle on_progress) {
  return [on_progress, since = Stopwatch()](double share) mutable {
    constexpr double kSecondsBetween = 0.05;
    if (since.seconds() < kSecondsBetween) return;
    const nb::gil_scoped_acquire locked;
    on_progress(share);
    since = {};
  };
}

void bind_runs(nb::module_& module) {
  nb::class_<Setting>(module, "Case").def("tree", [](const Setting& root) {
    return to_object(root.value());
  });
  nb::class_<DeviceRequest>(module, "DeviceRequest")
      .def(
          "__init__",
          [](DeviceRequest* self, const std::string& device, std::optional<int> threads) {
            new (self) DeviceRequest(DeviceRequest::named(device, threads.value_or(default_threads())));
          },
          nb::arg(), nb::arg().none());
  module.def("load", load);
  module.def("check", [](const Setting& root, const DeviceRequest& device) {
    return to_object(unlocked([&] { return check_case(root, device); }));
  });
  module.def("run_into_folder", run_into_folder);
  module.def("progress_text", progress_text);
  bind_simulation(module);
}

}  // namespace isobit::python
