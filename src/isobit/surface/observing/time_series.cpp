#include "isobit/surface/observing/time_series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "isobit/io/archive.hpp"
#include "isobit/surface/observing/records.hpp"

namespace isobit::surface {
namespace {

// Rows of `values` go into an array of result.h5 and a table of the same name.
template <class T>
void record_rows(Recorder& recorder, const ArrayLayout& layout, std::span<const double> times,
                 const std::vector<std::string>& names, std::vector<T>& values) {
  if (values.empty()) return;
  recorder.array(layout, std::span<const T>(values));
  std::vector<T> by_column(values.size());
  for (std::size_t column = 0; column < names.size(); ++column) {
    for (std::size_t row = 0; row < times.size(); ++row)
      by_column[column * times.size() + row] = values[row * names.size() + column];
  }
  std::vector<Column> columns{{"time", times}};
  for (std::size_t column = 0; column < names.size(); ++column) {
    columns.push_back(
        {names[column], std::span<const T>(by_column).subspan(column * times.size(), times.size())});
  }
  recorder.table(layout.name, columns);
  values.clear();
}

// The net number of each gas that the events since `earlier` have made. None earlier means since time 0.
std::vector<std::int64_t> gas_made(const Model& model, std::span<const std::int64_t> events,
                                   std::span<const std::int64_t> earlier = {}) {
  std::vector<std::int64_t> made(model.gases.size());
  for (std::size_t reaction = 0; reaction < events.size(); ++reaction) {
    const std::int64_t count = events[reaction] - (earlier.empty() ? 0 : earlier[reaction]);
    if (count == 0) continue;
    std::ranges::transform(made, model.reactions[reaction].gas, made.begin(),
                           [&](std::int64_t sum, int each) { return sum + each * count; });
  }
  return made;
}

// Zacros's columns: 20 wide for whole numbers and 30 for reals, with a blank between all but the fifth and
// sixth. Scripts split lines at blanks, so a name that fills its column gets one more.
std::string specnum_line(const std::vector<std::string>& cells) {
  std::string line;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const int width = column == 0 || column == 5 ? 20 : (column >= 2 && column <= 4 ? 31 : 21);
    line += fmt::format(" {:>{}}", cells[column], width - 1);
  }
  return line + "\n";
}

}  // namespace

std::vector<std::int64_t> sites_by_species(const Model& model, const Census& census) {
  std::vector<std::int64_t> sites(model.species.size());
  for (std::size_t first = 0; first < census.size(); first += sites.size()) {
    for (std::size_t state = 0; state < sites.size(); ++state) sites[state] += census[first + state];
  }
  return sites;
}

TimeSeries::TimeSeries(const Model& model, const Outset& outset, bool specnum)
    : model_(model),
      outset_(outset),
      specnum_(specnum),
      samples_(outset.series.samples),
      earlier_time_(outset.series.time),
      earlier_events_(outset.series.events) {
  earlier_events_.resize(model.reactions.size());
}

bool TimeSeries::has_temperatures() const {
  const SeriesPast& past = outset_.series;
  return model_.conditions.ramp != 0 || past.samples > past.unheated ||
         (past.unheated > 0 && past.temperature != model_.conditions.temperature);
}

SeriesPast TimeSeries::past() const {
  if (samples_ == outset_.series.samples) return outset_.series;
  return {samples_, earlier_time_, earlier_events_, has_temperatures() ? 0 : samples_,
          model_.conditions.temperature};
}

void TimeSeries::sample(const Reading& reading) {
  if (samples_ > 0 && reading.time <= earlier_time_ && reading.reaction_events == earlier_events_) return;
  ++samples_;
  times_.push_back(reading.time);
  const auto site_count = static_cast<double>(model_.lattice.site_count());
  const std::vector<std::int64_t> sites = sites_by_species(model_, reading.census);
  for (std::size_t state = 0; state < sites.size(); ++state) {
    coverages_.push_back(static_cast<double>(sites[state]) / site_count);
    if (model_.has_poses()) molecules_.push_back(sites[state] / model_.feet[state]);
  }
  events_.insert(events_.end(), reading.reaction_events.begin(), reading.reaction_events.end());
  const double site_time = site_count * (reading.time - earlier_time_);
  for (const std::int64_t made : gas_made(model_, reading.reaction_events, earlier_events_)) {
    turnovers_.push_back(site_time > 0 ? static_cast<double>(made) / site_time
                                       : std::numeric_limits<double>::quiet_NaN());
  }
  if (specnum_) add_specnum_line(reading, sites);
  earlier_time_ = reading.time;
  earlier_events_ = reading.reaction_events;
}

void TimeSeries::add_specnum_line(const Reading& reading, const std::vector<std::int64_t>& sites) {
  if (samples_ == 1) {
    std::vector<std::string> names{"Entry", "Nevents", "Time", "Temperature", "Energy"};
    names.insert(names.end(), model_.labels.begin() + 1, model_.labels.end());
    names.insert(names.end(), model_.gases.begin(), model_.gases.end());
    specnum_lines_ = specnum_line(names);
  }
  std::vector<std::string> cells{std::to_string(samples_), std::to_string(reading.events)};
  for (const double real : {reading.time, temperature_at(reading.time), reading.energy})
    cells.push_back(fmt::format("{:.16E}", real));
  for (std::size_t state = 1; state < sites.size(); ++state)
    cells.push_back(std::to_string(sites[state] / model_.feet[state]));
  for (const std::int64_t made : gas_made(model_, reading.reaction_events))
    cells.push_back(std::to_string(made));
  specnum_lines_ += specnum_line(cells);
}

void TimeSeries::flush(Recorder& recorder) {
  if (times_.empty()) return;
  const Dimension time{"time", Dimension::kGrowing};
  const Dimension species{"species", model_.species_count()};
  recorder.array({"time", {time}, "", "time, in the unit of the rates"}, times_);
  if (has_temperatures()) {
    const SeriesPast& past = outset_.series;
    std::vector<double> temperatures(samples_ - std::ssize(times_) == past.samples ? past.unheated : 0,
                                     past.temperature);
    for (const double at : times_) temperatures.push_back(temperature_at(at));
    recorder.array({"temperature", {time}, "K", "temperature"}, temperatures);
  }
  record_rows(recorder, {"coverage", {time, species}, "1", "share of sites"}, times_, model_.species,
              coverages_);
  record_rows(recorder, {"molecules", {time, species}, "1", "number of molecules"}, times_, model_.species,
              molecules_);
  record_rows(recorder,
              {"events", {time, {"reaction", std::ssize(model_.reactions)}}, "1", "events since time 0"},
              times_, reaction_names(model_), events_);
  record_rows(recorder,
              {"tof",
               {time, {"gas", std::ssize(model_.gases)}},
               "",
               "net production per site and time since the sample before"},
              times_, model_.gases, turnovers_);
  if (specnum_) recorder.text("specnum_output", std::exchange(specnum_lines_, ""));
  times_.clear();
}

void TimeSeries::keep(Archive archive) {
  archive.keep("samples", samples_);
  archive.keep("time", earlier_time_);
  archive.keep("events", earlier_events_);
}

}  // namespace isobit::surface
