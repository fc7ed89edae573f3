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

  /// As in Steering. A mode with stages shows the stage nearest to the time.
  double time() const { return time_; }
  void pause_at(double time) { pause_ = time; }
  bool is_paused() const { return time_ >= pause_ || finished(); }
  Value inspect(Recorder& recorder);
  /// For a run that is restored, or goes on from an outset: the time that it was paused at.
  void set_time(double time) { time_ = time; }
  /// Throws what has kept its engine from starting.
  void require_sound() const { trajectory_.readings(); }
  /// What a changed run goes on from.
  Outset outset() const;
  CarriedLattice lattice() const;

  /// Of a finished run.
  Averages averages();
  /// How it fell short of what the case asks for, or nothing.
  std::string caution(const Averages& means) const;
  Value report(const Averages& means, Recorder& recorder);

 private:
  /// What has ended the run, as the summary says it, or null.
  const char* ending() const;
  bool ends_by_halt() const { return present_.halted && surface_.may_end_early(); }
  Averages means_until(const Reading& last) const;
  void take_stop(Recorder& recorder);
  void take_snapshot(Recorder& recorder);
  void record_end(Recorder& recorder);
  void report_state(const Reading& reading, Value& summary) const;
  bool has_begun() const { return now_.time >= 0; }

  const SurfaceCase& surface_;
  Trajectory& trajectory_;
  Device host_;
  Leg leg_;
  Leg engine_leg_;
  double time_ = 0;
  double pause_ = kNever;
  /// Whether the leg's last stop in time is there for the pause alone, so that nothing may be observed at it.
  bool ends_in_pause_ = false;
  Reading present_;
  /// The last stop in time, as it was asked for, and the events at the last stop at a count. The time is
  /// negative before the first leg.
  Moment now_{-1, 0};
  Timetable samples_;
  Timetable snapshots_;
  Timetable pair_samples_;
  std::int64_t snapshots_taken_;
  Bins bins_;
  std::optional<Bins> spectrum_bins_;
  std::optional<StoppingRule> rule_;
  TimeSeries series_;
  PairCorrelations pairs_;
};

}  // namespace isobit::surface
