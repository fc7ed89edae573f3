#pragma once

#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "isobit/compute/device.hpp"
#include "isobit/io/archive.hpp"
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
  /// Roughly what is recorded while the run advances.
  double snapshot_bytes = 0;

  /// Rough times, from which `--device auto` chooses: on one core, and on a GPU that has started.
  double core_seconds = 0;
  double gpu_seconds = 0;
  /// How many threads can share the time on one core, and how many of them need never wait for another.
  int most_threads = std::numeric_limits<int>::max();
  int independent_threads = 1;
  /// Why this case cannot run on a GPU, or nothing if it can.
  std::string cpu_only_reason;

  /// Over how many ranks it can be split. The driver leaves further ones idle, and takes each rank to need
  /// its share of the memory above, and `rank_bytes` more on its device for halos and what all hold whole.
  int most_ranks = 1;
  double rank_bytes = 0;

  /// Whether the solver has `keep`, and so checkpoints.
  bool resumable = false;
  /// The dotted keys that say when the run ends. A resumed run may change them, and nothing else; it is given
  /// the `defaults` of the first under all other keys.
  std::vector<std::string> end_keys;

  /// Runs with the same key can share a GPU through `start_batch`; with none, they cannot.
  std::string batch_key;
  /// How many such runs a GPU advances at once, and this one's rough time among them.
  int batch_runs = 0;
  double batch_seconds = 0;
};

/// A run in progress. It does not parse, print or exit; it throws RunError if it fails, and InputError
/// for a fault in the input that only running shows.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual bool finished() const = 0;
  /// Does a piece of the work, about a second at most. Where pieces end never changes a result.
  virtual void advance(Recorder& recorder) = 0;
  /// Does what work depends on when the run ends, such as a short last step. It is called once, when the run
  /// is finished and has been saved.
  virtual void conclude(Recorder& /*recorder*/) {}
  /// The share of the work that is done, from 0 to 1; an estimate will do.
  virtual double progress() const = 0;
  /// Records the final state, and returns the solver's part of the summary. All of that enters the
  /// fingerprint; an absent value is `Value{}`, never a NaN.
  virtual Value report(Recorder& recorder) = 0;
  /// Figures of the schedule, such as redone windows, that may differ from one device to the next.
  /// They go under `schedule` in the summary, outside the fingerprint.
  virtual Value schedule() const { return {}; }
  /// What the user should know of a run that has been reported. It is outside the fingerprint.
  virtual std::vector<std::string> warnings() const { return {}; }
  /// Settings that an extended run must keep, and that Plan::defaults could not know before the start.
  /// A key with `Value{}` is one that they replace.
  virtual Value settled() const { return {}; }
  /// Saves the state between pieces, or restores it into a solver that has just started, in a form that is
  /// the same on every device and number of ranks. It is also saved before `conclude`, so that the run can be
  /// extended: neither this state nor what `advance` records may depend on when the run ends. Restoring
  /// throws InputError if the run has already passed the case's end. What is restored from outlives the
  /// solver.
  virtual void keep(Archive& /*archive*/) {}
};

/// Runs that share a GPU. Each has the bits that it would have alone.
class Batch {
 public:
  virtual ~Batch() = default;

  /// In the order of the problems. All but `advance` may be called, for different runs on different threads.
  virtual Solver& solver(std::size_t run) = 0;
  /// Does a piece, about a second at most, of every run that is not finished. There is a recorder for each
  /// run.
  virtual void advance(std::span<Recorder* const> recorders) = 0;
};

/// A case that has been read and checked. That takes no memory or time in proportion to its grid.
class Problem {
 public:
  virtual ~Problem() = default;

  virtual Plan plan() const = 0;
  /// Adds to a plan what only `isobit check` shows, and every run need not wait for.
  virtual void review(Plan& /*plan*/) const {}
  /// The same case with that much added to `run.seed`, if this is quicker than reading it again.
  virtual std::unique_ptr<Problem> replica(std::int64_t /*more*/) const { return nullptr; }
  /// The problem outlives the solver.
  virtual std::unique_ptr<Solver> start(const Device& device) const = 0;
  /// Starts problems with this one's Plan::batch_key, on a GPU that is alone. They outlive the batch.
  virtual std::unique_ptr<Batch> start_batch(std::span<const Problem* const> /*problems*/,
                                             const Device& /*device*/) const {
    return nullptr;
  }
};

}  // namespace isobit
