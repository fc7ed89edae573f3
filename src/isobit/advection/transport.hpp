#pragma once

#include "isobit/advection/inflow.hpp"
#include "isobit/advection/remap/remap.hpp"
#include "isobit/advection/state.hpp"

namespace isobit::advection {

/// One of the equal steps between two stops of a run.
struct TimeStep {
  double from = 0;
  double to = 0;
  bool is_first = false;
  bool is_last = false;
};

/// Advances a state by Strang splitting. Only after a last step do all its clocks agree.
class Transport {
 public:
  Transport(const Terrain& terrain, bool transverse);

  void take(const TimeStep& step, State& state);

  /// Room for a field, free between steps.
  double* scratch() { return spare_mass_.data(); }
  /// How often a sweep had to be halved, because the flow stretched more than its survey had found.
  std::int64_t halved_sweeps() const { return halved_sweeps_; }

 private:
  void take_without_sources(const TimeStep& step, State& state);
  void take_with_sources(const TimeStep& step, State& state);
  /// Moves everything along an axis, from that axis's clock to `time`.
  void sweep_to(int axis, double time, State& state, int halvings = 0);
  void move_tracers(const Sweep& sweep, State& state);
  void collect_exchanges(const Lines& lines, Budget& budget);
  /// Decays everything up to `time`, and then adds the sources up to `source_time` as they are at `time`.
  void react(double time, double source_time, State& state);

  const Terrain& terrain_;
  bool transverse_;
  std::vector<int> axes_;  ///< along which something moves
  std::vector<Inflow> inflows_;
  Remapper remapper_;
  Buffer<double> spare_mass_;
  Buffer<double> spare_ratio_;
  Buffer<double> displacements_;
  Buffer<double> masses_below_;
  Buffer<Exchange> exchanges_;
  std::int64_t halved_sweeps_ = 0;
};

}  // namespace isobit::advection
