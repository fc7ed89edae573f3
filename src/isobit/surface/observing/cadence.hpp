#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/surface/engines/trajectory.hpp"

namespace isobit::surface {

/// A moment of a run, as a time and as a count of events.
struct Moment {
  double time = kNever;
  double events = kNever;
};

/// When something is done: at `origin`, and then at steps that are equal or grow by a factor.
struct Cadence {
  /// 0 for never.
  double step = 0;
  bool by_events = false;
  /// If not 0, the points lie at step, step * factor, step * factor^2, ...
  double factor = 0;
  double origin = 0;

  double point(std::int64_t number) const {
    if (step == 0) return kNever;
    const auto count = static_cast<double>(number);
    const double place = factor == 0 || number == 0 ? count * step : step * isobit::pow(factor, count - 1);
    return by_events ? std::round(place) : origin + place;
  }
};

/// Gathers the stops of the next leg.
class Itinerary {
 public:
  /// The leg is rewritten by `close`.
  Itinerary(Leg& leg, int most_stops, const Moment& end) : leg_(leg), most_stops_(most_stops), end_(end) {
    leg_.times.clear();
    leg_.counts.clear();
  }

  /// Adds the stops that `next()` gives in ascending order, for as long as the leg may reach them.
  template <class Next>
  void add(bool by_events, const Next& next) {
    for (int added = 0; added < most_stops_; ++added) {
      const double place = next();
      if (place >= (by_events ? end_.events : end_.time)) return;
      push(by_events, place);
    }
  }
  /// The leg goes no further: what happens there needs the lattice, or decides the next stops.
  void end_at(bool by_events, double place);
  void push(bool by_events, double place);
  void close();

 private:
  Leg& leg_;
  int most_stops_;
  Moment end_;
};

/// How far a run has come along a cadence.
class Timetable {
 public:
  /// Points up to the moment `done`, and those before number `first`, are left out.
  Timetable(const Cadence& cadence, const Moment& done, std::int64_t first = 0);

  void add_stops(Itinerary& itinerary) const;
  /// The first point is the start, which is a stop in time.
  void end_leg(Itinerary& itinerary) const {
    itinerary.end_at(cadence_.by_events && next_ > 0, cadence_.point(next_));
  }
  /// Whether any point has come by now. Those are then done. Throws InputError if they are far too dense.
  bool take(const Moment& now, const Reading& reading);
  /// Whether it was last due at this reading, or short of it by rounding.
  bool was_just_due(const Reading& reading) const;
  void keep(Archive& archive, const std::string& name);

 private:
  Cadence cadence_;
  std::int64_t next_;
  Moment taken_{-1, -1};
};

}  // namespace isobit::surface
