#pragma once

#include "isobit/surface/model/model.hpp"

// What a rejection-free run costs, for choosing an engine and a device.
namespace isobit::surface::events {

class Mechanism;

/// The time for one event, to a factor of about two on an H100 or H200 and the cores beside it.
struct EventSeconds {
  double core = 0;
  /// Of one run on a GPU, which has room for this many at once.
  double gpu = 0;
  int runs_at_once = 0;
};
EventSeconds event_seconds(const Mechanism& mechanism);

/// Of one run. On a GPU it takes this much there, and twice as much on the host.
double run_bytes(const Mechanism& mechanism);

/// The events until a finite time, had each step always the partners that it needs. That may be decades too
/// many, which at worst starts a GPU for a scan that is over in a moment. A ramp is taken at its middle.
double most_events(const Model& model, double time);

/// What `mode = "exact"` does with a model that both engines can run. `trial_rate` is Program::trial_rate.
bool beats_trials(const Model& model, double trial_rate);

}  // namespace isobit::surface::events
