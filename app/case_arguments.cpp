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

DeviceRequest CaseArguments::device_request() const {
  const auto option = [](const char* name, Value value) {
    Value table;
    table[name] = std::move(value);
    return Setting::root(std::move(table))[name];
  };
  constexpr int kMostThreads = 4096;
  return {static_cast<DeviceRequest::Kind>(option("--device", device).choice({"auto", "cpu", "gpu"})),
          static_cast<int>(option("--threads", threads).integer(1, kMostThreads)), ranks};
}

}  // namespace isobit::app
