#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "isobit/io/value.hpp"
#include "isobit/surface/tiles/share.hpp"

namespace isobit {
class Archive;
}

// What the solver needs of an engine, whether it makes trials or is rejection-free.
namespace isobit::surface {

inline constexpr double kNever = std::numeric_limits<double>::infinity();
inline constexpr std::int64_t kNoCount = std::numeric_limits<std::int64_t>::max();

/// The number of sites by Model::census_index.
using Census = std::vector<std::int64_t>;

/// The stops of a piece of work. Both lists ascend and hold at least one stop, which may be kNever or
/// kNoCount. The leg ends at the last stop of either. Stops change neither the trajectory nor the bits of
/// other readings.
struct Leg {
  /// The state after all earlier events. None lies before the present.
  std::vector<double> times;
  /// The state just after that many events since time 0, and any instant reactions that they set off.
  std::vector<std::int64_t> counts;
};

/// A trajectory at one moment. Totals count from time 0.
struct Reading {
  /// The list of the leg whose next stop this is. A pause is where the engine ended the leg early.
  enum class Cause : std::uint8_t { kTime, kCount, kPause };

  Cause cause = Cause::kPause;
  double time = 0;
  std::int64_t events = 0;
  std::int64_t trials = 0;
  Census census;
  /// The census integrated over time, in any one unit of time.
  std::vector<double> census_integral;
  std::vector<std::int64_t> reaction_events;
  /// Of the adsorbates, in the unit of the case's energies.
  double energy = 0;
  /// Nothing can happen any more, and when the last thing did. A halted trajectory still passes stops in
  /// time; if the next is kNever, it pauses at `last_event_time`.
  bool halted = false;
  double last_event_time = 0;
};

/// One run. A leg takes three calls, so that many trajectories can share the middle one: aim, advance, read.
class Trajectory {
 public:
  virtual ~Trajectory() = default;

  /// The longest that a leg's two lists may be together. It is at least 4.
  virtual int most_stops() const = 0;
  /// The leg outlives the `advance` that follows. A first leg may begin with the time 0.
  virtual void aim(const Leg& leg) = 0;
  /// Goes to the end of the leg, or pauses after about a second's work.
  virtual void advance() = 0;
  /// One for each stop passed, in the order passed, and a last one for a pause.
  virtual int readings() const = 0;
  /// Reuses the memory of `reading`.
  virtual void read(int index, Reading& reading) const = 0;

  /// The states at the last reading, valid until the next `advance`.
  virtual Sites sites() = 0;
  /// The same, for an engine that splits its lattice among ranks.
  virtual Portion portion() { return Portion(sites()); }
  /// As in Layout; none if every molecule covers one site.
  virtual std::vector<Pose> poses() const { return {}; }
  /// Saves or restores all its state between legs, as Solver::keep does.
  virtual void keep(Archive& archive) = 0;
  /// Called once at the end. An engine that does not always know of a halt finds out here.
  virtual void conclude(Reading& /*last*/) {}
  /// Adds the engine's own results to the summary.
  virtual void report(Value& /*summary*/) const {}
  /// As Solver::schedule.
  virtual Value schedule() const { return {}; }
};

/// Trajectories that advance together. Calls on different members may come from different threads at once,
/// but a member's own `advance` is never called.
class Convoy {
 public:
  virtual ~Convoy() = default;

  virtual Trajectory& member(int index) = 0;
  /// Advances the members that were aimed since the last call. The others stay as they are, readings
  /// included.
  virtual void advance() = 0;
};

}  // namespace isobit::surface
