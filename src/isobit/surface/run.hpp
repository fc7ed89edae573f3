#pragma once

#include "isobit/surface/observing/pair_correlations.hpp"
#include "isobit/surface/observing/time_series.hpp"
#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {

/// Steers one trajectory from stop to stop, and observes it. Whoever owns the trajectory advances it between
/// `aim` and `observe`.
class Run {
 public:
  /// The case and the trajectory outlive it.
  Run(const SurfaceCase& surface, Trajectory& trajectory, const Device& host);

  bool finished() const { return ending() != nullptr; }
  double progress() const;
  Trajectory& trajectory() const { return trajectory_; }

  void aim();
  void observe(Recorder& recorder);
  void keep(Archive archive);

  /// Of a finished run.
  Averages averages();
  /// How it fell short of what the case asks for, or nothing.
  std::string caution(const Averages& means) const;
  Value report(const Averages& means, Recorder& recorder);

 private:
  /// What has ended the run, as the summary says it, or null.
  const char* ending() const;
  bool ends_by_halt() const { return present_.halted && surface_.may_end_early(); }
  void take_stop(Recorder& recorder);
  void take_snapshot(Recorder& recorder);
  void record_end(Recorder& recorder);
  void report_state(bool halted, Value& summary) const;

  const SurfaceCase& surface_;
  Trajectory& trajectory_;
  Device host_;
  Leg leg_;
  Reading present_;
  /// The last stop in time, as it was asked for, and the events at the last stop at a count. The time is
  /// negative before the first leg.
  Moment now_{-1, 0};
  Timetable samples_;
  Timetable snapshots_;
  Timetable pair_samples_;
  std::int64_t snapshots_taken_ = 0;
  Bins bins_;
  std::optional<Bins> spectrum_bins_;
  std::optional<StoppingRule> rule_;
  TimeSeries series_;
  PairCorrelations pairs_;
};

}  // namespace isobit::surface
