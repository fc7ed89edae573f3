#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "isobit/io/staging_folder.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/run/case.hpp"
#include "isobit/run/placement.hpp"

namespace isobit {

struct RunOptions {
  DeviceRequest device;
  std::filesystem::path folder;
  FolderUse use;
  /// `seconds.total` counts from here.
  Stopwatch started;
  /// Called between pieces of work with the share that is done. It may throw to end the run.
  std::function<void(double)> on_progress = [](double) {};
  std::function<void(const std::string&)> on_warning = [](const std::string&) {};
  /// Asked between pieces of work. Unless it is 0, the run saves a checkpoint if it can, and throws
  /// Unfinished.
  std::function<int()> stop_signal = [] { return 0; };
  std::function<std::unique_ptr<Problem>(const Setting&)> read = read_problem;
};

/// A run was stopped on request, or by its `wall_time`. The message says how to go on.
class Unfinished : public RunError {
 public:
  Unfinished(const std::string& message, int signal) : RunError(message), signal_(signal) {}

  /// The one that reached any rank, or 0.
  int signal() const { return signal_; }

 private:
  int signal_;
};

/// What would run, on which device and with how much memory. Throws InputError.
Value check_case(const Setting& root, const DeviceRequest& request);

/// Runs a case into a result folder. Every rank of the request calls this; the first gets the summary, and
/// the others nothing. Throws InputError or RunError.
Value run_case(const Setting& given, const RunOptions& options);

}  // namespace isobit
