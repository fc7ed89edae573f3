#pragma once

#include "isobit/advection/step_choice.hpp"
#include "isobit/io/archive.hpp"

namespace isobit::advection {

struct TimeStep {
  double from = 0;
  double to = 0;
  bool is_last = false;  ///< before a stop
};

/// The way of a run through time. Its stops are the snapshots and the end. Only the last step before a stop
/// depends on where that lies, so a run that has not taken it can go on to a later end.
class Itinerary {
 public:
  /// The model must outlive it.
  Itinerary(const Model& model, const StepChoice& steps) : model_(model), step_(steps.part()) {}

  double time() const { return origin_ + static_cast<double>(steps_since_origin_) * step_; }
  bool is_at_stop() const { return steps_since_origin_ == 0; }
  TimeStep next() const;
  void pass(const TimeStep& step);
  /// Whether a snapshot is due at this stop. It then counts as taken.
  bool take_snapshot();

  std::int64_t steps_taken() const { return steps_taken_; }
  std::int64_t steps_left() const;
  /// Whether the steps before a restart had another length, so that no unbroken run has these bits.
  bool has_changed_step() const { return has_changed_step_; }

  /// At a stop: whoever goes on from here may do so with another step, which then counts as no change.
  void free_step() { is_step_free_ = true; }

  /// Throws InputError if the case no longer leads through the saved time.
  void keep(Archive archive);

 private:
  double stop() const;

  const Model& model_;
  double step_;
  double origin_ = 0;
  std::int64_t steps_since_origin_ = 0;
  std::int64_t steps_taken_ = 0;
  std::size_t snapshots_taken_ = 0;
  bool has_changed_step_ = false;
  bool is_step_free_ = false;
};

}  // namespace isobit::advection
