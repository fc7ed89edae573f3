#include "isobit/reactor/input/schedule.hpp"

#include <fmt/format.h>

#include <cmath>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::reactor {
namespace {

// The largest of 1, 2 and 5 times a power of ten that gives at least 100 samples.
double round_interval(double end) {
  const double widest = end / 100 * (1 + 1e-9);
  const double decade = isobit::pow(10.0, std::floor(isobit::log10(widest)));
  for (const int factor : {5, 2}) {
    if (factor * decade <= widest) return multiple(factor, decade);
  }
  return multiple(1, decade);
}

double interval(const Setting& setting, double end, int most, const char* what) {
  if (end / setting.positive() > most)
    setting.fail(fmt::format("gives {:.3g} {}, and the limit is {}; make it longer", end / setting.number(),
                             what, most));
  return setting.number();
}

void read_snapshots(const Setting& setting, Schedule& schedule) {
  if (!setting.is_array()) {
    schedule.snapshot_interval = interval(setting, schedule.end, kMostSnapshots, "snapshots");
    return;
  }
  const std::vector<Setting> times = setting.items();
  if (times.size() > kMostSnapshots)
    setting.fail(fmt::format("has {} times, and the limit is {}", times.size(), kMostSnapshots));
  for (const Setting& time : times) {
    if (!schedule.snapshots.empty() && time.number() <= schedule.snapshots.back())
      time.fail("is not after the time that it follows; put them in order");
    if (time.non_negative() > 0) schedule.snapshots.push_back(time.number());
  }
}

}  // namespace

Schedule read_schedule(const Setting& table) {
  table.allow_only(
      {"end", "sample", "snapshots", "tolerance", "step", "longest_step", "rods", "feedback", "heating"});
  Schedule schedule{.end = table["end"].positive(), .end_location = table["end"].location()};
  if (schedule.end < 1e-9 || schedule.end > 1e9) table["end"].fail("must be from 1e-9 to 1e9 s");
  schedule.sample =
      interval(table.get("sample", round_interval(schedule.end)), schedule.end, kMostSamples, "samples");
  if (table.has("snapshots")) read_snapshots(table["snapshots"], schedule);
  const Setting tolerance = table.get("tolerance", 1e-5);
  schedule.tolerance = tolerance.number();
  if (schedule.tolerance < 1e-10 || schedule.tolerance > 1e-3) tolerance.fail("must be from 1e-10 to 1e-3");
  schedule.fixed_step = table.has("step");
  if (schedule.fixed_step && table.has("longest_step"))
    table["longest_step"].fail("give either it or step, not both");
  schedule.longest_step =
      interval(table.get(schedule.fixed_step ? "step" : "longest_step", schedule.end / 10), schedule.end,
               kMostSteps, "steps");
  return schedule;
}

}  // namespace isobit::reactor
