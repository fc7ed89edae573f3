#include "isobit/flow/file_component.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isobit/flow/file_axis.hpp"
#include "isobit/flow/units.hpp"

namespace isobit::flow {
namespace {

std::vector<std::string> usual_names(int axis) {
  if (axis == 0)
    return {"u", "uwnd", "ua", "uas", "u10", "uo", "eastward_wind", "eastward_sea_water_velocity"};
  if (axis == 1)
    return {"v", "vwnd", "va", "vas", "v10", "vo", "northward_wind", "northward_sea_water_velocity"};
  return {"w", "wa", "wo", "omega", "upward_air_velocity", "upward_sea_water_velocity"};
}

std::string units_of(const ArrayInfo& array, const FileSettings& settings) {
  const auto given = settings.find("units");
  return given ? given->text() : text_attribute(&array, "units");
}

// In m/s, or nothing for the case's own units.
std::optional<double> unit_of(const ArrayInfo& array, const Domain& domain, int axis,
                              const FileSettings& settings) {
  const auto given = settings.find("units");
  const std::string units = units_of(array, settings);
  if (units == "1" && !domain.on_sphere()) return {};
  if (const auto unit = speed_unit(units, axis == 2)) return unit;
  const std::string advice = domain.on_sphere() ? "" : ", or \"1\" for those of the grid and the run";
  if (given) given->fail("is no known speed; use one such as \"m/s\" or \"cm s-1\"" + advice);
  settings.component.fail(fmt::format(
      "the array \"{}\" {}; give them, such as velocity.units = \"m/s\"{}", array.name,
      units.empty() ? "has no units" : fmt::format("has the unknown units \"{}\"", units), advice));
}

}  // namespace

std::vector<std::string> shared_file_keys() {
  return {"units", "location", "select", "index", "missing", "times", "interval", "time_units"};
}

FileComponent FileReader::read(const Setting& component, int axis) {
  std::vector<std::string> keys = shared_file_keys();
  keys.insert(keys.begin(), {"file", "variable"});
  component.allow_only(keys);
  const FileSettings settings{component, table_};
  const Domain& domain = velocity_.domain;
  const auto [file, found] = open_named_array(component, usual_names(domain.radial ? 2 * axis : axis));
  const ArrayInfo& array = *found;

  FileComponent result{component.location(), component.key(), file->path(), array.name};
  const auto missing = settings.find("missing");
  result.packing = Packing::of(array, !missing              ? std::vector<double>{}
                                      : missing->is_array() ? missing->numbers()
                                                            : std::vector{missing->number()});
  const std::optional<double> unit = unit_of(array, domain, axis, settings);
  result.packing.unit = unit ? *unit / domain.metres : 1;
  has_units_ = has_units_ || unit;

  const Layout layout = find_layout(*file, array, domain, settings);
  const std::string heights = text_attribute(layout.axes[2].coordinate, "units");
  if (axis == 2 && !heights.empty() && is_pressure(heights) != is_pressure(units_of(array, settings))) {
    component.fail(fmt::format(
        "is in \"{}\", but its levels are in \"{}\"; use the rate at which that coordinate changes",
        units_of(array, settings), heights));
  }
  result.corner = layout.corner;
  result.size.assign(array.shape.size(), 1);
  result.axes = place_axes(*file, array, layout, domain, axis, unit.has_value(), settings);
  for (int along = 0; along < domain.dimensions; ++along) {
    result.size[layout.axes[along].position] = layout.axes[along].size;
    const Axis& range = domain.axes[along];
    const double inset = along == axis ? 0 : 0.5;
    for (const double place : {inset, range.cells / 2.0, range.cells - inset}) {
      bracket(result, domain, along, range.edge(place));
    }
  }
  if (layout.time.size > 1) {
    result.time_dimension = layout.time.position;
    result.times = read_times(*file, layout.time, unit.has_value(), settings);
    check_times(result, settings.find("times").has_value());
  }
  return result;
}

std::string FileReader::start_date() const {
  return clock_ && clock_->epoch ? format_date(start_, clock_->calendar) : "";
}

FileReader::Clock FileReader::clock_of(const FileDimension& time, bool physical,
                                       const FileSettings& settings) {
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

std::vector<double> FileReader::read_times(const ArrayFile& file, const FileDimension& time, bool physical,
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

std::vector<double> FileReader::from_start(std::vector<double> times, const Clock& clock, double first,
                                           const FileSettings& settings) {
  const double epoch = clock.epoch.value_or(0);
  if (!clock_) {
    clock_ = clock;
    const auto start = table_.find("start");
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

void FileReader::check_times(const FileComponent& component, bool may_be_uneven) const {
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
  if (may_be_uneven || velocity_.bridges_gaps) return;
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
