#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "isobit/io/setting.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/run/placement.hpp"

namespace isobit {

struct RunOptions {
  DeviceRequest device;
  std::filesystem::path folder;
  bool overwrite = false;
  /// `seconds.total` counts from here.
  Stopwatch started;
  /// Called between pieces of work with the share that is done. It may throw to end the run.
  std::function<void(double)> on_progress = [](double) {};
  std::function<void(const std::string&)> on_warning = [](const std::string&) {};
};

/// What would run, on which device and with how much memory. Throws InputError.
Value check_case(const Setting& root, const DeviceRequest& request);

/// Runs a problem into a result folder, and returns the summary. Throws InputError or RunError.
Value run_problem(const Problem& problem, const Setting& root, const RunOptions& options);

}  // namespace isobit
