#include "isobit/surface/observing/stopping.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/io/archive.hpp"

namespace isobit::surface {

std::string StoppingRule::obstacle(const Averages& averages, double slack) const {
  const double fewest_events = std::max(1000.0, 4 * static_cast<double>(model_.lattice.site_count()));
  if (averages.events() < fewest_events) return "too few events have happened to tell";
  if (std::string doubt = averages.doubt(); !doubt.empty()) return doubt;
  if (until_.gas < 0) return "";
  const Estimate& tof = averages.tof(until_.gas);
  const std::string& name = model_.gases[until_.gas];
  if (tof.value == 0) return fmt::format("no {} has been made or used", name);
  const double error = tof.error / std::fabs(tof.value);
  return error <= slack * until_.error
             ? ""
             : fmt::format("the error of tof.{} is {:.3g} of its value, not {}", name, error, until_.error);
}

void StoppingRule::test(const Averages& averages, double span) {
  // Twice the time will bring the error down by 1.41, which leaves room for its own scatter.
  constexpr double kFirstSlack = 1.15;
  if (span >= earliest_end_) {
    met_ = obstacle(averages, 1).empty() ? 1 : 0;
    // A first pass may have been luck.
    if (!obstacle(averages, kFirstSlack * kFirstSlack).empty()) earliest_end_ = kNever;
  } else if (earliest_end_ == kNever && obstacle(averages, kFirstSlack).empty()) {
    earliest_end_ = 2 * span;
  }
}

std::string StoppingRule::shortfall(const Averages& averages) const {
  const std::string reason = obstacle(averages, 1);
  return reason.empty() ? "it seems to hold, but that takes twice the time to confirm" : reason;
}

void StoppingRule::keep(Archive archive) {
  archive.keep("earliest_end", earliest_end_);
  archive.keep("met", met_);
}

}  // namespace isobit::surface
