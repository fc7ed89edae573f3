#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "isobit/compute/field.hpp"
#include "isobit/reactor/mesh/mesh.hpp"

namespace isobit {
class Archive;
}

namespace isobit::reactor {

struct FuelFlow;

struct FlowFigures {
  /// The relative change that made the given flow keep its volume and stay within the walls.
  double correction = 0;
  /// Of the fuel that flows within the model, and what leaves that in a second.
  double volume = 0;
  double throughput = 0;
  /// The precursors a second that left in the last solve, less those that came back.
  double carried_out = 0;
  /// Of all solves and families so far.
  std::int64_t iterations = 0;
};

/// Carries delayed-neutron precursors with the fuel, through the core and round the outer loop.
///
/// Its fields are laid out as `Level::make_field(families)`: [layer][cell of the plane][family]. They hold
/// the number of precursors in a cell, or those added to it in a second. Halos are neither read nor written.
class Drift {
 public:
  /// With the flow of time 0. `flow` and `mesh` must outlive it. Throws InputError if the flow leaks.
  Drift(const Device& device, const FuelFlow& flow, const Mesh& mesh, std::span<const double> decay);
  ~Drift();

  /// Takes the flow, and what returns from the loop, of a time after the last accepted one.
  void set_time(double time);
  /// Solves (rate + decay) amounts + net outflow = sources, starting from `amounts`, to a relative error of
  /// about `tolerance`. The rate is that of an implicit time step, or 0 for the steady state.
  void solve(const Field<double>& sources, double rate, double tolerance, Field<double>& amounts);
  /// Sends what left the core in the last solve into the loop. The first call fills the loop with the steady
  /// state, so it must follow a solve with a rate of 0.
  void accept();
  /// Goes back to a time in the last step.
  void rewind(double time);
  /// Takes the loop of another flow, with its volume and all that is in it.
  void take_loop(const Drift& other);
  /// Saves or restores what is in the loop.
  void keep(Archive& archive);
  FlowFigures figures() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace isobit::reactor
