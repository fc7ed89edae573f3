#include "case_arguments.hpp"

#include "isobit/run/case.hpp"

namespace isobit::app {

std::vector<Argument> CaseArguments::source_arguments() {
  return {{"CASE", &path, "A case file, or another program's deck"},
          {"--set", &overrides, "Change a setting, as in --set run.time=10", "KEY=VALUE"}};
}

std::vector<Argument> CaseArguments::arguments(const std::vector<Argument>& more) {
  std::vector<Argument> all = source_arguments();
  all.push_back({"--device", &device, "Where to run; auto takes the faster for this case", "auto|cpu|gpu"});
  all.push_back({"--threads", &threads, "CPU threads; all cores by default", "N"});
  all.push_back({"--json", &json, "Print JSON alone on standard output"});
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

Setting CaseArguments::load() const { return load_case(path, overrides); }

DeviceRequest CaseArguments::device_request() const { return DeviceRequest::named(device, threads, ranks); }

}  // namespace isobit::app
