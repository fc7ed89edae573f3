#include "isobit/surface/observing/stopping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isobit/io/archive.hpp"

namespace isobit::surface {

std::string StoppingRule::obstacle(const Averages& averages) const {
  // Rules are tested many times, and would sooner or later meet a stretch that hides a slow memory.
  constexpr double kFewestSamples = 16;
  const double fewest_events = std::max(1000.0, 4 * static_cast<double>(model_.lattice.site_count()));
  if (averages.events() < fewest_events) return "too few events have happened to tell";
  if (std::string doubt = averages.doubt(); !doubt.empty()) return doubt;
  if (averages.fewest_samples() < kFewestSamples)
    return "the averaged time is short beside the surface's memory";
  if (until_.gas >= 0 && averages.tof(until_.gas).value == 0)
    return fmt::format("no {} has been made or used", model_.gases[until_.gas]);
  return "";
}

double StoppingRule::relative_error(const Averages& averages) const {
  if (!obstacle(averages).empty()) return kNever;
  return until_.gas < 0 ? 0 : averages.tof(until_.gas).error / std::fabs(averages.tof(until_.gas).value);
}

void StoppingRule::judge(const Test& test) {
  // Twice the time will bring the error down by 1.41, which leaves room for its own scatter.
  constexpr double kFirstSlack = 1.15;
  if (test.span >= earliest_end_) {
    met_ = test.error <= until_.error;
    // A first pass may have been luck.
    if (test.error > kFirstSlack * kFirstSlack * until_.error) earliest_end_ = kNever;
  } else if (earliest_end_ == kNever && test.error <= kFirstSlack * until_.error) {
    earliest_end_ = 2 * test.span;
  }
}

void StoppingRule::test(const Averages& averages, double span) {
  judge(tests_.emplace_back(Test{span, relative_error(averages)}));
}

std::string StoppingRule::shortfall(const Averages& averages) const {
  if (std::string reason = obstacle(averages); !reason.empty()) return reason;
  const double error = relative_error(averages);
  if (error <= until_.error) return "it seems to hold, but that takes twice the time to confirm";
  return fmt::format("the error of tof.{} is {:.3g} of its value, not {}", model_.gases[until_.gas], error,
                     until_.error);
}

void StoppingRule::keep(Archive archive) {
  archive.keep("tests", tests_);
  if (!archive.restoring()) return;
  // The error that is asked for may have changed.
  for (const Test& test : tests_) {
    if (met_)
      throw InputError("the run has gone past where that error would have ended it; ask for a smaller one");
    judge(test);
  }
}

}  // namespace isobit::surface
