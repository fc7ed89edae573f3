#include "isobit/surface/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/io/archive.hpp"
#include "isobit/surface/observing/records.hpp"
#include "isobit/surface/observing/spectra.hpp"

namespace isobit::surface {
namespace {

Reading reading_at_outset(const SurfaceCase& surface) {
  const Outset& outset = surface.outset;
  Reading reading{.time = outset.time,
                  .events = outset.events,
                  .trials = outset.trials,
                  .census_integral = std::vector<double>(surface.model.census_size()),
                  .reaction_events = outset.reaction_events,
                  .last_event_time = outset.last_event_time};
  reading.reaction_events.resize(surface.model.reactions.size());
  return reading;
}

BinPlan bin_plan(const SurfaceCase& surface) {
  return {.origin = surface.average_from.value_or(-1),
          // Finer bins tell a slow memory from noise sooner.
          .fewest = surface.until ? 64 : 32,
          .limit = {surface.time, surface.events},
          .may_end_early = surface.may_end_early(),
          .has_rule = surface.until.has_value(),
          .sweep = surface.makes_trials() ? 1 / surface.program.trial_rate : 0,
          .start = Mark::of(reading_at_outset(surface))};
}

void keep_reading(Archive archive, Reading& reading) {
  archive.keep("time", reading.time);
  archive.keep("events", reading.events);
  archive.keep("trials", reading.trials);
  archive.keep("census", reading.census);
  archive.keep("census_integral", reading.census_integral);
  archive.keep("reaction_events", reading.reaction_events);
  archive.keep("energy", reading.energy);
  archive.keep("halted", reading.halted);
  archive.keep("last_event_time", reading.last_event_time);
}

}  // namespace

Run::Run(const SurfaceCase& surface, Trajectory& trajectory, const Device& host)
    : surface_(surface),
      trajectory_(trajectory),
      host_(host),
      present_(reading_at_outset(surface)),
      samples_(surface.output.samples, surface.outset.observed),
      snapshots_(surface.output.snapshots, surface.outset.observed),
      pair_samples_(surface.output.pair_samples, surface.outset.observed, 1),
      snapshots_taken_(surface.outset.snapshots),
      bins_(bin_plan(surface)),
      series_(surface.model, surface.outset, surface.output.specnum),
      pairs_(surface.model, surface.output.pair_shells) {
  if (surface.until) rule_.emplace(surface.model, *surface.until);
  if (surface.model.conditions.ramp == 0) return;
  BinPlan plan = bin_plan(surface);
  plan.origin = surface.outset.time;
  plan.fewest = kFewestSpectrumBins;
  spectrum_bins_.emplace(plan);
}

const char* Run::ending() const {
  if (ends_by_halt()) return "halt";
  if (rule_ && rule_->is_met()) return "until";
  if (now_.events >= surface_.events) return "events";
  return now_.time >= surface_.time ? "time" : nullptr;
}

double Run::progress() const {
  return finished() ? 1
                    : std::min(1.0, std::max(present_.time / surface_.time,
                                             static_cast<double>(present_.events) / surface_.events));
}

void Run::aim() {
  Itinerary itinerary(leg_, trajectory_.most_stops(), {surface_.time, surface_.events});
  snapshots_.end_leg(itinerary);
  pair_samples_.end_leg(itinerary);
  bins_.add_stops(itinerary, rule_.has_value());
  if (spectrum_bins_) spectrum_bins_->add_stops(itinerary);
  samples_.add_stops(itinerary);
  if (!has_begun()) itinerary.push(false, surface_.outset.time);
  itinerary.close();
  const bool is_cut = std::erase_if(leg_.times, [&](double time) { return time > pause_; }) > 0;
  ends_in_pause_ = is_cut && (leg_.times.empty() || leg_.times.back() < pause_);
  if (ends_in_pause_) leg_.times.push_back(pause_);
  surface_.outset.to_engine(leg_, engine_leg_);
  trajectory_.aim(engine_leg_);
}

void Run::observe(Recorder& recorder) {
  const Outset& outset = surface_.outset;
  if (!has_begun() && outset.observed.time < 0) record_labels(surface_.model, recorder);
  std::size_t times_passed = 0;
  for (int index = 0; index < trajectory_.readings() && !finished(); ++index) {
    trajectory_.read(index, present_);
    const double stop = leg_.times[times_passed];
    outset.from_engine(stop, present_);
    const bool is_timed = present_.cause == Reading::Cause::kTime;
    const bool is_only_pause = is_timed && ++times_passed == leg_.times.size() && ends_in_pause_;
    if (ends_by_halt()) {
      // Whichever stop shows the halt, the run ends with its last event.
      present_.time = std::max(present_.last_event_time, outset.time);
      now_ = {present_.time, static_cast<double>(present_.events)};
    } else if (present_.cause != Reading::Cause::kPause && !is_only_pause) {
      if (is_timed) now_.time = stop;
      if (present_.cause == Reading::Cause::kCount) now_.events = static_cast<double>(present_.events);
      take_stop(recorder);
    }
    time_ = std::max(time_, is_timed && !ends_by_halt() ? stop : std::min(present_.time, pause_));
  }
  series_.flush(recorder);
}

void Run::take_stop(Recorder& recorder) {
  if (samples_.take(now_, present_)) series_.sample(present_);
  if (snapshots_.take(now_, present_)) take_snapshot(recorder);
  if (pair_samples_.take(now_, present_)) pairs_.sample(trajectory_.portion(), host_);
  if (spectrum_bins_) spectrum_bins_->take(now_, present_);
  if (bins_.take(now_, present_) && rule_)
    rule_->test({surface_.model, bins_.edges(now_.time, present_), present_}, bins_.span());
}

void Run::take_snapshot(Recorder& recorder) {
  const Dimension dimension{"snapshot_time", Dimension::kGrowing};
  const Portion portion = trajectory_.portion();
  recorder.array({dimension.name, {dimension}}, std::span(&present_.time, 1));
  record_states(portion, "snapshots", {dimension}, recorder);
  if (snapshots_taken_ < surface_.output.snapshot_pictures)
    draw_states(portion, fmt::format("snapshot-{:03}", snapshots_taken_), recorder);
  ++snapshots_taken_;
}

void Run::keep(Archive archive) {
  Moment limit{surface_.time, surface_.events};
  archive.keep("limit", limit);
  archive.keep("now", now_);
  keep_reading(archive.within("present"), present_);
  if ((limit.time < kNever) != (surface_.time < kNever) ||
      (limit.events < kNever) != (surface_.events < kNever))
    throw InputError("a resumed run may move run.time and run.events, but not add or drop one of them");
  if ((surface_.time < limit.time && std::max(now_.time, present_.time) >= surface_.time) ||
      (surface_.events < limit.events && static_cast<double>(present_.events) >= surface_.events)) {
    throw InputError(fmt::format("the run has already reached time {} and {} events; give it a later end",
                                 present_.time, present_.events));
  }
  samples_.keep(archive, "samples");
  snapshots_.keep(archive, "snapshots");
  pair_samples_.keep(archive, "pair_samples");
  archive.keep("snapshots_taken", snapshots_taken_);
  bins_.keep(archive.within("bins"));
  if (spectrum_bins_) spectrum_bins_->keep(archive.within("spectrum"));
  if (rule_) rule_->keep(archive.within("until"));
  series_.keep(archive.within("series"));
  pairs_.keep(archive.within("pairs"));
  Archive engine = archive.within("engine");
  trajectory_.keep(engine);
}

Averages Run::averages() {
  Reading last = present_;
  if (!ends_by_halt()) trajectory_.conclude(last);
  return means_until(last);
}

Averages Run::means_until(const Reading& last) const {
  // What has come to a halt for good has that state as its mean.
  if (ends_by_halt()) return {surface_.model, {Mark::of(last)}, last};
  return {surface_.model, bins_.edges(std::max(now_.time, present_.time), last), last};
}

std::string Run::caution(const Averages& means) const {
  if (ends_by_halt()) return "";
  if (rule_ && !rule_->is_met()) {
    return fmt::format("run.{} came before run.until was met: {}; raise that limit", ending(),
                       rule_->shortfall(means));
  }
  if (surface_.average_from && now_.time < *surface_.average_from)
    return "run.events came before run.average_from, so the means are over the whole run; raise that limit";
  return "";
}

void Run::record_end(Recorder& recorder) {
  const Output& output = surface_.output;
  if (output.samples.step != 0 && !samples_.was_just_due(present_)) series_.sample(present_);
  series_.flush(recorder);
  if (output.snapshots.step != 0 && !snapshots_.was_just_due(present_)) take_snapshot(recorder);
  if (output.pair_shells > 0 && !pair_samples_.was_just_due(present_))
    pairs_.sample(trajectory_.portion(), host_);
  pairs_.record(recorder);
  if (!output.lattice) return;
  const Portion portion = trajectory_.portion();
  record_states(portion, "lattice", {}, recorder);
  draw_states(portion, "lattice", recorder);
}

void Run::report_state(const Reading& reading, Value& summary) const {
  const Model& model = surface_.model;
  const std::vector<std::int64_t> sites = sites_by_species(model, reading.census);
  const std::int64_t site_count = model.lattice.site_count();
  const char* halt = sites[kEmpty] == 0 ? "poisoned" : (sites[kEmpty] == site_count ? "empty" : "jammed");
  summary["state"] = reading.halted ? halt : "active";
  if (reading.halted) summary["last_event_time"] = reading.last_event_time;
  for (int state = 0; state < model.species_count(); ++state) {
    const std::string& name = model.species[state];
    summary["coverage"][name] = static_cast<double>(sites[state]) / static_cast<double>(site_count);
    if (state != kEmpty && model.has_poses()) summary["molecules"][name] = sites[state] / model.feet[state];
  }
  const std::vector<std::string>& types = model.lattice.site_types;
  for (int index = 0; types.size() > 1 && index < model.census_size(); ++index) {
    const int type = index / model.species_count();
    summary["coverage_by_site_type"][types[type]][model.species[index % model.species_count()]] =
        static_cast<double>(reading.census[index]) / static_cast<double>(model.lattice.site_count(type));
  }
}

Value Run::report(const Averages& means, Recorder& recorder) {
  record_end(recorder);
  Value summary;
  summary["mode"] = surface_.mode_name();
  if (surface_.dynamics.has_blocks()) summary["template"] = surface_.dynamics.template_cells;
  summary["sites"] = surface_.model.lattice.site_count();
  summary["time"] = present_.time;
  summary["events"] = present_.events;
  summary["trials"] = present_.trials;
  summary["ended_by"] = ending();
  Reading last = present_;
  last.halted = means.is_halted();
  report_state(last, summary);
  means.report(surface_.output.selectivity, summary);
  if (spectrum_bins_)
    report_spectra(surface_.model, surface_.outset.ramp_time,
                   spectrum_bins_->edges(std::max(now_.time, present_.time), present_), present_.halted,
                   recorder, summary);
  trajectory_.report(summary);
  return summary;
}

}  // namespace isobit::surface
