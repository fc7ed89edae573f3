#pragma once

#include <limits>
#include <vector>

#include "isobit/reactor/kinetics/schedule.hpp"
#include "isobit/reactor/kinetics/stepper.hpp"

namespace isobit::reactor {

/// Chooses the steps of the second-order backward differentiation formula. Steps end on each break, and start
/// afresh from it. They take no notice of the run's end or of its samples.
class StepControl {
 public:
  /// The schedule must outlive it.
  StepControl(const Schedule& schedule, std::vector<double> breaks);

  /// The next step to try after a history.
  StepRule rule(const std::vector<Moment>& history,
                double latest = std::numeric_limits<double>::infinity()) const;
  /// Whether that step is good enough, given its sums or their lack; it sets the next one's length.
  /// Throws RunError if shorter steps do not help.
  bool judge(const std::vector<Moment>& history, const StepRule& rule, const std::optional<StepSums>& sums);
  /// The states that the step after a history may use.
  int usable(const std::vector<Moment>& history) const;

  /// Starts afresh at a time, at which a run that `earlier` has controlled was changed.
  void restart(double time, const StepControl& earlier);

  std::int64_t rejected() const { return rejected_; }
  void keep(Archive& archive);

 private:
  double next_break(double time) const;
  double error_of(const std::vector<Moment>& history, const StepRule& rule, const StepSums& sums) const;

  const Schedule& schedule_;
  std::vector<double> breaks_;
  double length_;
  std::int64_t rejected_ = 0;
  /// Those of them that did not converge.
  std::int64_t failures_ = 0;
};

}  // namespace isobit::reactor
