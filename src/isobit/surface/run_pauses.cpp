// What a Run shows at a pause, and what it hands on at a change.
#include "isobit/surface/observing/records.hpp"
#include "isobit/surface/observing/surveys.hpp"
#include "isobit/surface/run.hpp"

namespace isobit::surface {

Value Run::inspect(Recorder& recorder) {
  const Model& model = surface_.model;
  require_sound();
  const Portion portion = trajectory_.portion();
  record_labels(model, recorder);
  record_states(portion, "lattice", {}, recorder);
  Reading reading = present_;
  if (!has_begun()) reading.census = take_census(model, portion, host_);
  Value figures;
  figures["mode"] = surface_.mode_name();
  figures["sites"] = model.lattice.site_count();
  figures["events"] = reading.events;
  figures["trials"] = reading.trials;
  if (model.conditions.temperature > 0)
    figures["temperature"] = model.conditions.temperature_at(surface_.outset.engine_time(time_));
  report_state(reading, figures);
  if (bins_.span() > 0) {
    // A lone bin says nothing of the error.
    const Averages means = means_until(reading);
    if (means.fewest_samples() > 1) means.report(surface_.output.selectivity, figures);
  }
  for (std::size_t index = 0; index < model.reactions.size(); ++index)
    figures["reactions"][model.reactions[index].name]["events"] = reading.reaction_events[index];
  return figures;
}

Outset Run::outset() const {
  Outset next = surface_.outset;
  ++next.changes;
  if (!has_begun()) return next;
  // Stages round the time. What is left over must not be lost, however many changes there are.
  next.time = surface_.dynamics.mode == Mode::kAsynchronous || ends_by_halt() ? time_ : present_.time;
  next.ramp_time = surface_.model.conditions.ramp != 0 ? surface_.outset.engine_time(next.time) : 0;
  next.events = present_.events;
  next.trials = present_.trials;
  next.last_event_time = present_.last_event_time;
  next.reaction_events = present_.reaction_events;
  next.observed = {time_, static_cast<double>(present_.events)};
  next.snapshots = snapshots_taken_;
  next.series = series_.past();
  return next;
}

CarriedLattice Run::lattice() const {
  require_sound();
  const Portion portion = trajectory_.portion();
  CarriedLattice lattice{std::vector<State>(portion.site_count()), trajectory_.poses()};
  portion.get(0, lattice.states);
  return lattice;
}

}  // namespace isobit::surface
