#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "isobit/io/fingerprint.hpp"
#include "isobit/run/scan/points.hpp"
#include "isobit/run/scan/table.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit {

using ProblemReader = std::function<std::unique_ptr<Problem>(const Setting&)>;

/// What all of a scan's workers share, and only read.
struct ScanSource {
  const ScanPoints& points;
  ProblemReader read;
  /// The GPU's memory for a batch.
  double batch_bytes = 0;
  /// The runs that were under way at the checkpoint, each under its number.
  std::optional<Archive> saved;
};

/// Takes some of a scan's runs from start to end on one device: together where a GPU can batch them, and
/// otherwise in turn. A run that fails gives a row that says so, and the rest go on.
class ScanWorker {
 public:
  ScanWorker(const ScanSource& source, const Device& device) : source_(source), device_(device) {}

  bool idle() const { return runs_.empty(); }
  /// Reads the runs' cases. The worker is idle.
  void take(std::span<const std::int64_t> numbers);
  /// Does a piece of work, and returns the rows of the runs that it ended.
  std::vector<ScanRow> advance();
  /// The sum of its runs' shares that are done.
  double progress() const;
  /// Saves each run that has started under its number, and returns those numbers.
  std::vector<std::int64_t> save(const Archive& archive);

 private:
  struct Run {
    ScanRow row;
    std::unique_ptr<Problem> problem;
    Plan plan;
    Fingerprint fingerprint;
    std::unique_ptr<Solver> own_solver;
    /// Null until it starts.
    Solver* solver = nullptr;
    bool ended = false;
    bool reported = false;
  };

  void read_points(std::span<const std::int64_t> numbers);
  void start();
  std::size_t batch_size() const;
  static void keep(Run& run, const Archive& archive);
  static void attempt(Run& run, const std::function<void()>& action);
  static void finish(Run& run);

  const ScanSource& source_;
  Device device_;
  /// With replicas, the first run of each point that was last taken from. They never start.
  std::map<std::int64_t, Run> points_;
  /// The last `started_` of them are under way.
  std::vector<Run> runs_;
  std::size_t started_ = 0;
  std::unique_ptr<Batch> batch_;
};

}  // namespace isobit
