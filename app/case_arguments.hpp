#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "isobit/io/setting.hpp"
#include "isobit/run/placement.hpp"

namespace isobit::app {

/// The arguments of every command that takes a case.
struct CaseArguments {
  std::string path;
  std::vector<std::string> overrides;
  std::string device = "auto";
  int threads = default_threads();
  Ranks ranks;
  bool json = false;

  /// CASE and --set.
  std::vector<Argument> source_arguments();
  /// Those, then --device, --threads and --json, then `more`.
  std::vector<Argument> arguments(const std::vector<Argument>& more = {});

  Setting load() const;
  DeviceRequest device_request() const;
};

}  // namespace isobit::app
