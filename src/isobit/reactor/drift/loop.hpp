#pragma once

#include <span>
#include <vector>

namespace isobit {
class Archive;
}

namespace isobit::reactor::drift {

/// The concentration that enters the core: `fixed`, and `recycled` times that which leaves it now.
struct Inlet {
  double fixed = 0;
  double recycled = 0;
};

/// The way from the outlets back to the inlets: a pipe with plug flow, in which precursors only decay.
class Loop {
 public:
  Loop(double volume, std::span<const double> decay) : volume_(volume), decay_(decay.begin(), decay.end()) {}

  /// At a time after the last that was accepted, when `throughput` leaves the core in a second. Until one
  /// has been, the state is steady.
  Inlet inlet(int family, double time, double throughput) const;
  /// `outlets` are the concentrations that leave the core, by family.
  void accept(double time, double throughput, std::span<const double> outlets);
  /// Forgets what came after a time in the last step, from which `throughput` leaves the core.
  void rewind(double time, double throughput);
  void keep(Archive& archive);

 private:
  /// The volume that has left the core since time 0.
  double passed_at(double time, double throughput) const;
  void append(double time, double passed, std::span<const double> outlets);

  double volume_;
  std::vector<double> decay_;
  // What left the core, from the oldest that is still needed.
  std::vector<double> times_;
  std::vector<double> passed_;
  std::vector<double> outlets_;  ///< [time][family]
  double last_throughput_ = 0;
};

}  // namespace isobit::reactor::drift
