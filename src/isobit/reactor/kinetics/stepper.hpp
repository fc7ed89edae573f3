#pragma once

#include <memory>
#include <optional>

#include "isobit/reactor/drift/drift.hpp"
#include "isobit/reactor/kinetics/changing_core.hpp"
#include "isobit/reactor/kinetics/past.hpp"
#include "isobit/reactor/kinetics/step_sums.hpp"
#include "isobit/reactor/nodal/nodal.hpp"
#include "isobit/reactor/solve/anderson.hpp"
#include "isobit/reactor/solve/flux.hpp"
#include "isobit/reactor/solve/multilevel.hpp"
#include "isobit/reactor/study/fields.hpp"
#include "isobit/reactor/study/tally.hpp"
#include "isobit/solver/steering.hpp"

namespace isobit::reactor {

/// The steady state that a transient leaves. It outlives the transient.
struct Origin {
  const Flux& flux;
  const Flux& adjoint;
  /// From the solver's flux to neutrons per cm^2 and s.
  double unit;
  /// The flux's mesh, with the model whose timeline is followed.
  const Mesh& mesh;
};

/// A step in time, as weights of the last states.
struct StepRule {
  double time = 0;
  /// A rate of change is `rate` times the new state, less the states weighted with `past`.
  double rate = 0;
  Weights past{};
  /// The polynomial through the states, and a guess at the flux that also follows exponential growth.
  Weights foretold{};
  Weights guess{};
};

/// The fields of a transient, and the implicit steps that move them on.
class Stepper {
 public:
  Stepper(const Device& device, const Origin& origin);

  /// Makes the initial state ready to be accepted.
  StepSums start();
  /// Iterates a step down to a mean relative error of about `tolerance`. Returns nothing if that fails.
  std::optional<StepSums> solve(const StepRule& rule, double tolerance);
  /// Makes the state that was last solved for the newest of the past.
  void accept();

  double unit() const { return origin_.unit; }
  std::int64_t iterations() const { return iterations_; }
  /// Appends the fields at a time among the last states.
  void record(const Weights& weights, Recorder& recorder);
  void keep(Archive& archive);

  /// Records the fields at a time among the last states, as those of a steady state are.
  Tally inspect(const Weights& weights, double time, Recorder& recorder);
  /// Takes the last states of a transient from the same steady state.
  void take_over(const Stepper& other);
  /// Makes a time among the last states that of the newest. The next step must use no older one.
  void rewind(const Weights& weights, double time);
  /// As in Steering.
  void check(const Replacement& field);
  /// Changes the newest state, which is at `time`. Of the sums, only those of power and heat mean anything.
  StepSums replace(const Replacement& field, double time);

 private:
  /// A field that users see.
  struct Shown {
    ArrayLayout layout;
    std::string snapshots;
    Past* states;
    /// Free between steps.
    Field<double>* scratch;
    std::optional<Dimension> last;
    CellScale scale;
  };
  std::vector<Shown> shown();
  Shown replaceable(const std::string& name);
  CoreView view();
  void follow_core(ChangingCore::Change change);
  void prepare(const StepRule& rule);
  void assemble();
  void carry_precursors(double tolerance);
  StepSums conclude();

  Origin origin_;
  ChangingCore core_;
  Level level_;
  Multilevel multilevel_;
  std::unique_ptr<Nodal> nodal_;
  std::unique_ptr<Anderson> anderson_;
  std::unique_ptr<Drift> drift_;
  /// By kind of cell, for finite differences.
  Rows kinds_;
  Buffer<Place> places_;
  Buffer<double> properties_;
  StepRule rule_;
  std::int64_t iterations_ = 0;

  /// A field as it is solved for, its last states, and their part in its rate of change.
  struct Evolving {
    Evolving(const Level& level, int per_cell)
        : now(level.make_field(per_cell)), states(level, per_cell), past(level.make_field(per_cell)) {}
    Field<double> now;
    Past states;
    Field<double> past;
  };
  Past fluxes_;
  Field<double> past_flux_;
  Evolving precursors_;
  /// Empty without heating.
  Evolving rises_;
  Past densities_;
  Field<double> density_;
  Field<double> heats_;
  /// Empty without the nodal method.
  Past leakages_;
  /// Empty without flow.
  Field<double> births_;
};

}  // namespace isobit::reactor
