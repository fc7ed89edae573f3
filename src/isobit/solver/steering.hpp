#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/io/value.hpp"

namespace isobit {

/// New values for a field of a run, in row-major order.
struct Replacement {
  std::string name;
  std::vector<std::int64_t> shape;
  std::span<const double> values;
};

/// What a Solver that moves through time also derives from, so that a program can look at it and change it
/// between pieces. It runs alone then, on one rank. Pausing and inspecting never change a result.
class Steering {
 public:
  virtual ~Steering() = default;

  /// The time of the state that `inspect` shows.
  virtual double time() const = 0;
  /// The time at which the case ends at the latest; infinite if it names none.
  virtual double end() const = 0;
  /// Keeps `advance` from passing a time, which is not before `time()`, and may be infinite.
  virtual void pause_at(double time) = 0;
  /// Whether `time()` is that of the pause, or the run is finished.
  virtual bool is_paused() const = 0;
  /// Records the present fields with their coordinates, under the names that the final ones have in
  /// result.h5, and returns the present figures, under the summary's keys.
  virtual Value inspect(Recorder& recorder) = 0;

  /// Comes before any change. Afterwards, what `keep` saves is the state at `time()`, from which a solver of
  /// another case with the same `framework` can go on.
  virtual void prepare_change(Recorder& /*recorder*/) {}
  /// Those of Plan::defaults that a change of settings keeps. The others are decided anew.
  virtual Value lasting(Value defaults) const { return defaults; }
  /// Goes on from a solver of the same `framework`, which is prepared for the change and is left as it is.
  /// Returns false to have that done through `keep`.
  virtual bool take_over(Steering& /*earlier*/) { return false; }
  /// What no change of settings may alter, such as the grid, under names that mean something to the user.
  virtual Value framework() const = 0;
  /// Throws InputError for a name or shape that `inspect` does not record, or values that the field cannot
  /// have. It changes nothing.
  virtual void check(const Replacement& field) = 0;
  /// For a field that has passed `check`.
  virtual void replace(const Replacement& field) = 0;
};

}  // namespace isobit
