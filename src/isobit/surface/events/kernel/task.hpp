#pragma once

#include <cstddef>
#include <cstdint>

#include "isobit/surface/engines/trajectory.hpp"
#include "isobit/surface/events/kernel/rates.hpp"
#include "isobit/surface/trials/random.hpp"

// What the host and the loop over events tell each other about a run.
namespace isobit::surface::events {

/// With the lattice, the totals and the rates, this is the whole state of a run.
struct Clock {
  /// Of the last draw, as a sum of two doubles, so that waits down to 1e-32 of it still add up.
  double time = 0;
  double time_rest = 0;
  double last_event_time = 0;
  /// Addresses the random numbers.
  std::int64_t draws = 0;
  std::int64_t events = 0;
};

enum class Status : std::uint8_t {
  kArrived,
  kOutOfBudget,
  kEndOfWindow,
  kDueForScaling,
  kEndlessChain,
  kOverflow
};

/// What the host has set since the sums or counts were last worked out. Each implies those before it.
enum class Stale : std::uint8_t { kNothing, kRates, kLattice };

/// The first thing in a run's block.
struct Head {
  Clock clock;
  Random random;
  Conditions conditions;
  /// The rates hold, or under a ramp are upper bounds, until this time or this many events.
  Heat heat;
  double window_end = kNever;
  std::int64_t scaling_due = kNoCount;
  /// The draws after which the leg pauses.
  std::int64_t last_draw = 0;

  /// The leg's times and then its counts, in the run's block.
  At<double> times;
  At<std::int64_t> counts;
  int time_stops = 0;
  int count_stops = 0;
  int times_passed = 0;
  int counts_passed = 0;
  int readings = 0;
  /// The last instant reaction of an endless chain.
  int culprit = 0;
  Status status = Status::kArrived;
  Stale stale = Stale::kLattice;
  bool reads_energy = false;
};

/// A Reading. The census, its integral and the events by reaction follow it.
struct Record {
  Clock clock;
  double time = 0;
  double energy = 0;
  Reading::Cause cause = Reading::Cause::kPause;
  bool halted = false;

  ISOBIT_INLINE static std::size_t bytes(const Tables& tables) {
    return sizeof(Record) + sizeof(double) * (2 * tables.census_size + tables.reactions);
  }
  ISOBIT_INLINE static At<double> census() { return {sizeof(Record)}; }
  ISOBIT_INLINE static At<double> integral(const Tables& tables) {
    return {static_cast<Index>(sizeof(Record) + sizeof(double) * tables.census_size)};
  }
  ISOBIT_INLINE static At<std::int64_t> events(const Tables& tables) {
    return {static_cast<Index>(sizeof(Record) + 2 * sizeof(double) * tables.census_size)};
  }
};

/// The blocks of one run, all on one device. Runs share the first three wherever those are equal.
struct Task {
  const std::byte* mechanism = nullptr;
  const std::byte* energies = nullptr;
  const std::byte* geometry = nullptr;
  std::byte* memory = nullptr;
  std::byte* records = nullptr;
  std::size_t record_stride = 0;

  ISOBIT_INLINE const Tables& tables() const { return *reinterpret_cast<const Tables*>(mechanism); }
  ISOBIT_INLINE Head& head() const { return *reinterpret_cast<Head*>(memory); }
  ISOBIT_INLINE std::byte* record(int reading) const { return records + reading * record_stride; }
  ISOBIT_INLINE Raters raters() const { return {mechanism, reinterpret_cast<const double*>(energies)}; }
};

/// Runs the leg on this thread, until Head::status has something to say.
void run_on_cpu(const Task& task);

}  // namespace isobit::surface::events
