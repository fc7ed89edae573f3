#include "isobit/flow/file_times.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/flow/units.hpp"

namespace isobit::flow {

std::string FileTimes::start_date() const {
  return clock_ && clock_->epoch ? format_date(start_, clock_->calendar) : "";
}

void FileTimes::read(const ArrayFile& file, const FileDimension& time, const FileSettings& settings,
                     FileComponent& component) {
  component.time_dimension = time.position;
  component.times = read_times(file, time, component.has_units, settings);
  check_times(component, settings.find("times").has_value());
}

FileTimes::Clock FileTimes::clock_of(const FileDimension& time, bool physical, const FileSettings& settings) {
  const auto given = settings.find("time_units");
  const Setting& blamed = given ? *given : settings.component;
  const std::string units = given ? folded(given->text()) : text_attribute(time.coordinate, "units");
  if (!physical && !given) return {};
  const std::string calendar_name = text_attribute(time.coordinate, "calendar");
  const auto calendar = calendar_named(calendar_name);
  if (!calendar)
    settings.component.fail(fmt::format("the calendar \"{}\" is unknown; give `times`", calendar_name));

  constexpr std::string_view kSince = " since ";
  const std::size_t since = units.find(kSince);
  auto unit = duration_unit(units.substr(0, since));
  if (calendar == Calendar::k360Day && units.starts_with("month")) unit = 30 * 86400;
  if (!unit) {
    blamed.fail(fmt::format(
        "the time \"{0}\" has {1}; give them, such as velocity.time_units = \"hours\", or give `times` in "
        "seconds, or hold one level with index = {{ {0} = 0 }}",
        time.name,
        units.empty() ? "no units" : fmt::format("the units \"{}\", which are no fixed duration", units)));
  }
  Clock clock{*unit, {}, *calendar};
  if (since == std::string::npos) return clock;
  clock.epoch = parse_date(units.substr(since + kSince.size()), *calendar);
  if (!clock.epoch) blamed.fail(fmt::format("\"{}\" holds no date such as 1996-01-05 06:00", units));
  return clock;
}

std::vector<double> FileTimes::read_times(const ArrayFile& file, const FileDimension& time, bool physical,
                                          const FileSettings& settings) {
  const auto listed = settings.find("times");
  const auto interval = settings.find("interval");
  if (listed && interval) interval->fail("give it or `times`, not both");
  std::vector<double> times(time.size);
  if (listed || interval) {
    const std::vector<Setting> items = listed ? listed->items(time.size) : std::vector<Setting>{};
    for (std::int64_t n = 0; n < time.size; ++n) {
      times[n] = listed ? items[n].number() : static_cast<double>(n) * interval->positive();
    }
    return from_start(times, settings.find("time_units") ? clock_of(time, true, settings) : Clock{}, 0,
                      settings);
  }
  if (time.coordinate == nullptr) {
    settings.component.fail(
        fmt::format("the time \"{}\" has no values; give `times` or `interval`", time.name));
  }
  times = time.values(file);
  return from_start(times, clock_of(time, physical, settings), times.front(), settings);
}

std::vector<double> FileTimes::from_start(std::vector<double> times, const Clock& clock, double first,
                                          const FileSettings& settings) {
  const double epoch = clock.epoch.value_or(0);
  if (!clock_) {
    clock_ = clock;
    const auto start = settings.shared.find("start");
    const auto date = start && start->is_text() ? parse_date(start->text(), clock.calendar) : std::nullopt;
    if (date && !clock.epoch) start->fail("is a date, but the file's times have none; give it in time_units");
    if (!date && start && start->is_text() && std::ranges::count(start->text(), '-') > 1) {
      start->fail("is no date of the file's calendar; write it as \"1996-01-05 06:00\"");
    }
    start_ = date ? *date : epoch + (start ? start->number() : first) * clock.unit;
  }
  const auto family = [](Calendar c) { return c == Calendar::kProleptic ? Calendar::kStandard : c; };
  if (clock.epoch.has_value() != clock_->epoch.has_value() ||
      family(clock.calendar) != family(clock_->calendar)) {
    settings.component.fail(
        "its times cannot be matched with those of the other components; give `times` for all");
  }
  for (double& time : times) time = time * clock.unit + (epoch - start_);
  return times;
}

void FileTimes::check_times(const FileComponent& component, bool may_be_uneven) const {
  const std::vector<double>& times = component.times;
  std::vector<double> spans;
  for (std::size_t n = 1; n < times.size(); ++n) {
    spans.push_back(times[n] - times[n - 1]);
    if (!(spans.back() > 0)) component.fail(fmt::format("the times must rise, but level {} does not", n));
  }
  const double slack = 1e-6 * spans.front();
  if (times.front() > slack || times.back() < end_ - slack) {
    component.fail(
        fmt::format("the file covers the times from {:.9g} to {:.9g}, but the run needs 0 to {:.9g}; "
                    "change run.time or velocity.start",
                    times.front(), times.back(), end_));
  }
  if (may_be_uneven || bridges_gaps_) return;
  std::vector<double> sorted = spans;
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  for (std::size_t n = 0; n < spans.size(); ++n) {
    if (spans[n] < 1.5 * usual || times[n + 1] <= 0 || times[n] >= end_) continue;
    component.fail(
        fmt::format("levels are missing between the times {:.9g} and {:.9g}, as the others are {:.9g} "
                    "apart; set velocity.gaps = \"interpolate\" to bridge them",
                    times[n], times[n + 1], usual));
  }
}

}  // namespace isobit::flow
