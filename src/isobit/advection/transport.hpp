#pragma once

#include "isobit/advection/inflow.hpp"
#include "isobit/advection/itinerary.hpp"
#include "isobit/advection/remap/remap.hpp"
#include "isobit/advection/state.hpp"

namespace isobit::advection {

/// Advances a state by Strang splitting. Only after a last step do all its clocks agree.
class Transport {
 public:
  Transport(const Terrain& terrain, bool transverse);

  /// After a last step, the device has finished.
  void take(const TimeStep& step, State& state);

  /// Room for a field, free between steps.
  double* scratch() { return spare_mass_.data(); }
  /// How often a sweep had to be halved, because the flow stretched more than its survey had found.
  std::int64_t halved_sweeps() const { return halved_sweeps_; }
  int halo_layers() const { return layouts_[terrain_.slab_axis()].depth(); }
  void keep(Archive& archive) { archive.keep("halved_sweeps", halved_sweeps_); }

 private:
  void take_without_sources(const TimeStep& step, State& state);
  void take_with_sources(const TimeStep& step, State& state);
  /// Moves everything along an axis, from that axis's clock to `time`.
  void sweep_to(int axis, double time, State& state, int halvings = 0);
  /// Returns false, with nothing moved, if a cell on any rank would fold.
  bool try_sweep(int axis, const flow::Period& period, State& state);
  void move_tracers(Sweep sweep, State& state);
  bool lets_through(int axis) const;
  void collect_exchanges(int axis, Budget& budget);
  /// Decays everything up to `time`, and then adds the sources up to `source_time` as they are at `time`.
  void react(double time, double source_time, State& state);

  const Terrain& terrain_;
  bool transverse_;
  std::vector<int> axes_;  ///< along which something moves
  std::vector<SweepLayout> layouts_;
  std::vector<Inflow> inflows_;
  Remapper remapper_;
  Field<double> spare_mass_;
  Field<double> spare_ratio_;
  Buffer<double> displacements_;
  Buffer<double> masses_below_;
  Field<Exchange> exchanges_;  ///< as Traffic::exchanges
  std::int64_t halved_sweeps_ = 0;
};

}  // namespace isobit::advection
