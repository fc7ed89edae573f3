#include "isobit/run/driver.hpp"

#include <cmath>

#include "isobit/io/result_folder.hpp"
#include "isobit/run/case.hpp"

namespace isobit {
namespace {

void require_finite(const Value& value, const std::string& key) {
  if (!std::isfinite(value.number())) throw RunError("the result" + key + " is not finite");
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    const bool keyed = value.kind() == Value::Kind::kTable;
    require_finite(value.items()[index], keyed ? key + (key.empty() ? " " : ".") + value.keys()[index] : key);
  }
}

void describe_device(const Device& device, Value& table) {
  table["device"] = device.is_gpu() ? "gpu" : "cpu";
  table["device_name"] = device.name();
  table["threads"] = device.threads();
}

}  // namespace

Value check_case(const Setting& root, const DeviceRequest& request) {
  Plan plan = read_problem(root)->plan();
  const Device device = choose_device(plan, request);
  Value report;
  report["solver"] = root["solver"].text();
  report.merge(plan.description);
  describe_device(device, report);
  report["memory"] = format_bytes(plan.device_bytes + plan.host_bytes);
  report["memory_bytes"] = static_cast<std::int64_t>(plan.device_bytes + plan.host_bytes);
  report["warnings"] = plan.warnings;
  return report;
}

Value run_problem(const Problem& problem, const Setting& root, const RunOptions& options) {
  Plan plan = problem.plan();
  const Device device = choose_device(plan, options.device);
  ResultFolder results(options.folder, options.overwrite);
  for (const std::string& warning : plan.warnings) options.on_warning(warning);

  const double setup_seconds = options.started.seconds();
  const std::unique_ptr<Solver> solver = problem.start(device);
  while (!solver->finished()) {
    solver->advance(results);
    options.on_progress(solver->progress());
  }
  device.synchronize();
  const double solve_seconds = options.started.seconds() - setup_seconds - results.seconds();

  const Value report = solver->report(results);
  require_finite(report, "");
  Value resolved_case = root.value();
  resolved_case.merge(plan.defaults);

  Value summary;
  summary["solver"] = root["solver"].text();
  summary.merge(report);
  summary["fingerprint"] = results.close(resolved_case, report);
  describe_device(device, summary);
  if (Value schedule = solver->schedule(); !schedule.items().empty())
    summary["schedule"] = std::move(schedule);
  summary["warnings"] = plan.warnings;
  summary["isobit_version"] = ISOBIT_VERSION;
  summary["format_version"] = kFormatVersion;
  const double total_seconds = options.started.seconds();
  Value& seconds = summary["seconds"];
  seconds["setup"] = setup_seconds;
  seconds["solve"] = solve_seconds;
  seconds["output"] = total_seconds - setup_seconds - solve_seconds;
  seconds["total"] = total_seconds;
  results.publish(summary);
  return summary;
}

}  // namespace isobit
