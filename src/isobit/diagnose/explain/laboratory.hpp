#pragma once

#include <map>

#include "isobit/diagnose/explain/build_command.hpp"
#include "isobit/diagnose/explain/explain.hpp"
#include "isobit/diagnose/explain/shell.hpp"

namespace isobit::diagnose {

/// One build and run of one side.
struct Run {
  std::filesystem::path folder;  ///< holds what it wrote to {out}
  std::string failure;           ///< empty if it succeeded
};

/// Builds and runs the two programs, never twice in the same way, and compares what they write.
class Laboratory {
 public:
  /// Runs both commands as given. Throws InputError if one fails, or does not pass {flags} to a compiler.
  explicit Laboratory(const ExplainOptions& options);

  /// Runs with another `repeat` are made anew.
  const Run& run(int side, const Changes& changes, int repeat = 0);
  /// `mode` is a rounding mode of <fenv.h>.
  const Run& run_rounding(int side, const Changes& changes, const std::string& mode);
  /// For runs that succeeded.
  Comparison compare_runs(const Run& first, const Run& second) const;

  const BuildCommand& command(int side) const { return commands_[side]; }
  const std::filesystem::path& headers() const { return headers_; }
  const std::filesystem::path& folder() const { return work_.path(); }

 private:
  const Run& run_once(int side, Filling filling, const std::string& label);

  const ExplainOptions& options_;
  std::array<BuildCommand, 2> commands_;
  std::filesystem::path headers_;
  WorkFolder work_;
  std::array<double, 2> limits_;
  std::map<std::string, Run> runs_;
};

}  // namespace isobit::diagnose
