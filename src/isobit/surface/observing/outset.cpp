#include "isobit/surface/observing/outset.hpp"

#include <algorithm>

namespace isobit::surface {

double Outset::engine_time(double run_time) const { return std::max(0.0, run_time - time) + ramp_time; }

void Outset::to_engine(const Leg& leg, Leg& engine_leg) const {
  engine_leg = leg;
  for (double& stop : engine_leg.times) stop = engine_time(stop);
  for (std::int64_t& stop : engine_leg.counts) stop -= stop == kNoCount ? 0 : events;
}

void Outset::from_engine(double stop, Reading& reading) const {
  if (changes == 0) return;
  const bool is_met = reading.cause == Reading::Cause::kTime && reading.time == engine_time(stop);
  reading.time = is_met ? std::max(stop, time) : time + (reading.time - ramp_time);
  reading.last_event_time =
      reading.events > 0 ? time + (reading.last_event_time - ramp_time) : last_event_time;
  reading.events += events;
  reading.trials += trials;
  for (std::size_t index = 0; index < reaction_events.size(); ++index)
    reading.reaction_events[index] += reaction_events[index];
}

}  // namespace isobit::surface
