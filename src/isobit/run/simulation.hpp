#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "isobit/io/overrides.hpp"
#include "isobit/io/records.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/run/placement.hpp"
#include "isobit/run/summary.hpp"
#include "isobit/solver/steering.hpp"

namespace isobit {

/// All that a result folder would hold, but for pictures and the checkpoint.
struct Outcome {
  Records records;
  Value resolved_case;
  Value report;
  Value summary;

  /// `stored_case` stands for the resolved one, whose files may have moved. Throws InputError if the folder
  /// holds results that are not to be replaced.
  void save(const std::filesystem::path& folder, bool overwrite, const Value& stored_case) const;
};

/// A run in memory that its caller advances, and may inspect or change between pieces. Unless it is changed,
/// it has the bits that `run_case` gives. Its methods throw InputError or RunError.
class Simulation {
 public:
  /// Gets the share of the whole run that is done, between pieces. It may throw; the run can still go on.
  using Progress = std::function<void(double)>;

  Simulation(Setting root, const DeviceRequest& request);

  /// Those that are new since the last call.
  std::vector<std::string> take_warnings();
  bool finished() const { return has_ended_ || solver_->finished(); }
  double progress() const { return finished() ? 1 : solver_->progress(); }
  /// Does one piece of the work, about a second at most.
  void advance();
  /// Does the rest. Nothing but `finished` and `progress` can follow.
  Outcome finish(const Progress& on_progress);

  // These need a case that moves through time.
  double time();
  void advance_to(double time, const Progress& on_progress);
  /// The present fields and figures, and the tables so far.
  Outcome inspect();
  void change(const std::vector<Override>& settings);
  void replace(const Replacement& field);

 private:
  Solver& solver();
  Steering& steering();
  void advance_piece();
  void note_change(const std::string& what);

  Setting root_;
  Stopwatch watch_;
  std::unique_ptr<Problem> problem_;
  Plan plan_;
  Device device_;
  /// What the solver was restored from, if it has been changed.
  std::vector<std::byte> saved_;
  std::unique_ptr<Solver> solver_;
  Records records_;
  Seconds seconds_;
  Value changes_;
  std::size_t warnings_taken_ = 0;
  bool has_ended_ = false;
};

}  // namespace isobit
