#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "command.hpp"
#include "isobit/diagnose/audit/audit.hpp"
#include "isobit/diagnose/explain/explain.hpp"
#include "isobit/io/json.hpp"

namespace isobit::app {
namespace {

using namespace isobit::diagnose;

struct DiagnoseArguments {
  std::string left, right;
  CompareOptions comparing;
  std::string raw;
  std::string headers;
  std::optional<double> timeout;
  bool keep = false;
  std::string device = "auto";
  bool json = false;

  CompareOptions compare_options() const {
    if (!raw.empty() && raw != "float32" && raw != "float64")
      throw InputError("--raw must be float32 or float64");
    const Tolerance& given = comparing.tolerance;
    for (const std::optional<double>& bound : {given.ulps, given.relative, given.absolute, given.of_scale}) {
      if (bound && !(*bound >= 0 && std::isfinite(*bound)))
        throw InputError("a tolerance must be a finite number, zero or more");
    }
    CompareOptions options = comparing;
    options.raw_bytes = raw.empty() ? 0 : raw == "float32" ? 4 : 8;
    return options;
  }
};

int run_compare(const DiagnoseArguments& given) {
  const Comparison comparison = compare(given.left, given.right, given.compare_options());
  fmt::print("{}", given.json ? to_json(to_value(comparison)) : to_text(comparison));
  return comparison.passes() ? 0 : 1;
}

int run_explain(const DiagnoseArguments& given) {
  if (given.timeout && !(*given.timeout > 0))
    throw InputError("--timeout must be a positive number of seconds");
  ExplainOptions options{
      {given.left, given.right}, given.compare_options(), given.headers, given.timeout, given.keep};
  options.on_experiment = [&given](const Experiment& experiment) {
    if (!given.json) fmt::print("{:<42} {}\n", experiment.action, experiment.outcome);
    std::fflush(stdout);
  };
  const Explanation explanation = explain(options);
  fmt::print("{}", given.json ? to_json(to_value(explanation)) : to_text(explanation));
  return explanation.is_harmless() ? 0 : 1;
}

int run_audit(const DiagnoseArguments& given) {
  if (given.device != "auto" && given.device != "cpu" && given.device != "gpu")
    throw InputError("--device must be auto, cpu or gpu");
  const std::string skipped = given.device == "cpu"    ? "--device is cpu"
                              : given.device == "auto" ? gpu_obstacle()
                                                       : "";
  Value report = audit(skipped.empty() ? Device::gpu() : Device::cpu());
  if (!skipped.empty()) report["gpu_skipped"] = skipped;
  fmt::print("{}", given.json ? to_json(report) : audit_text(report));
  return report.at("isobit_agrees").boolean() ? 0 : 1;
}

}  // namespace

std::vector<Command> diagnose_commands() {
  const auto given = std::make_shared<DiagnoseArguments>();
  Tolerance& tolerance = given->comparing.tolerance;
  const Argument json{"--json", &given->json, "Print JSON alone on standard output"};
  const Argument ignore{"--ignore", &given->comparing.ignored,
                        "Leave out the files, arrays or labels of this name, such as 'seconds*'", "PATTERN"};
  const Argument raw{"--raw", &given->raw, "Read files of no known format as bare floats", "float32|float64"};
  return {
      {"compare",
       "Say whether two results are equal, and if not, where and by how much",
       {{"A", &given->left, "A folder, or an HDF5, NetCDF, .npy, CSV or text file"},
        {"B", &given->right, "Another"},
        {"--ulps", &tolerance.ulps, "Pass numbers that are at most this many units in the last place apart",
         "N"},
        {"--rtol", &tolerance.relative, "Pass differences up to this share of the larger number", "X"},
        {"--scale-tol", &tolerance.of_scale,
         "Pass differences up to this share of the array's largest magnitude", "X"},
        {"--atol", &tolerance.absolute, "Pass differences up to this size", "X"},
        ignore,
        raw,
        json},
       [given] { return run_compare(*given); }},
      {"explain",
       "Find by experiment why two builds of a C++ or CUDA program disagree",
       {{"--left", &given->left,
         "A command that builds and runs one side, with {flags} and {out}, and perhaps {blocks} and "
         "{threads}",
         "CMD"},
        {"--right", &given->right, "The same for the other side", "CMD"},
        ignore,
        raw,
        {"--timeout", &given->timeout,
         "Stop a run after this long; by default, 30 times the first run or a minute", "SECONDS"},
        {"--keep", &given->keep, "Keep each run's script, log and output"},
        {"--headers", &given->headers, "The folder that holds isobit/arithmetic/, if it is not found", "DIR"},
        json},
       [given] { return run_explain(*given); }},
      {"audit",
       "Show what this machine's arithmetic does, beside isobit's",
       {{"--device", &given->device, "cpu leaves the GPU out; gpu requires it", "auto|cpu|gpu"}, json},
       [given] { return run_audit(*given); }}};
}

}  // namespace isobit::app
