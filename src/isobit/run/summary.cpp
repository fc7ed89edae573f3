#include "isobit/run/summary.hpp"

#include "isobit/io/checkpoint_file.hpp"

namespace isobit {

Value resolved_case(const Setting& root, const Plan& plan) {
  Value resolved = root.value();
  resolved.merge(plan.defaults);
  resolved.erase("checkpoint");
  return resolved;
}

void describe_device(const Device& device, Value& table) {
  table["device"] = device.is_gpu() ? "gpu" : "cpu";
  table["device_name"] = device.name();
  table["threads"] = device.threads();
  table["ranks"] = device.ranks().count();
}

Value summarise(const Setting& root, const Plan& plan, const Value& schedule, const Device& device,
                const Value& report, const std::string& fingerprint, const Seconds& seconds) {
  Value summary;
  summary["solver"] = root["solver"].text();
  summary.merge(report);
  summary["fingerprint"] = fingerprint;
  describe_device(device, summary);
  if (!schedule.items().empty()) summary["schedule"] = schedule;
  summary["warnings"] = plan.warnings;
  summary["isobit_version"] = ISOBIT_VERSION;
  summary["format_version"] = kFormatVersion;
  Value& times = summary["seconds"];
  times["setup"] = seconds.setup;
  times["solve"] = seconds.solve;
  times["output"] = seconds.total - seconds.setup - seconds.solve;
  times["total"] = seconds.total;
  return summary;
}

}  // namespace isobit
