#pragma once

#include <memory>
#include <string>
#include <vector>

#include "isobit/compute/device.hpp"
#include "isobit/io/recorder.hpp"
#include "isobit/io/value.hpp"

namespace isobit {

/// What a run will take. Sizes are reals so that an absurd case cannot overflow them.
struct Plan {
  /// What `isobit check` shows: a table of the method and the sizes.
  Value description;
  /// Settings that the case left open, as they were decided, under their keys in the case.
  Value defaults;
  /// Things that the user should know, though they do not stop the run.
  std::vector<std::string> warnings;

  /// The most memory held on the device that runs the case, CPU or GPU.
  double device_bytes = 0;
  /// The most held on the host besides.
  double host_bytes = 0;
  /// The setting to blame for too much memory, and what to do: "use a smaller grid.size".
  Location size_location;
  std::string size_advice;

  /// Rough times, from which `--device auto` chooses: on one core, and on a GPU that has started.
  double core_seconds = 0;
  double gpu_seconds = 0;
  /// Why this case cannot run on a GPU, or nothing if it can.
  std::string cpu_only_reason;
};

/// A run in progress. It does not parse, print or exit; it throws RunError if it fails, and InputError
/// for a fault in the input that only running shows.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual bool finished() const = 0;
  /// Does a piece of the work, about a second at most. Where pieces end never changes a result.
  virtual void advance(Recorder& recorder) = 0;
  /// The share of the work that is done, from 0 to 1; an estimate will do.
  virtual double progress() const = 0;
  /// Records the final state, and returns the solver's part of the summary. All of that enters the
  /// fingerprint; an absent value is `Value{}`, never a NaN.
  virtual Value report(Recorder& recorder) = 0;
  /// Figures of the schedule, such as redone windows, that may differ from one device to the next.
  /// They go under `schedule` in the summary, outside the fingerprint.
  virtual Value schedule() const { return {}; }
};

/// A case that has been read and checked. That takes no memory or time in proportion to its grid.
class Problem {
 public:
  virtual ~Problem() = default;

  virtual Plan plan() const = 0;
  /// The problem outlives the solver.
  virtual std::unique_ptr<Solver> start(const Device& device) const = 0;
};

}  // namespace isobit
