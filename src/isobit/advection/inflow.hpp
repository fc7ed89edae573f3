#pragma once

#include "isobit/advection/inflow_kernels.hpp"
#include "isobit/advection/state.hpp"
#include "isobit/advection/sweep_layout.hpp"

namespace isobit::advection {

/// What enters through the two ends of an axis, and from masked cells, during a sweep.
class Inflow {
 public:
  Inflow(const Terrain& terrain, int axis);

  /// Prepares for a sweep, and widens the tracers' bounds to hold what will enter.
  void prepare(const flow::Period& period, const SweepLayout& layout, State& state);
  /// For a substance, by its place in the state; without `exchanges`.
  const Traffic& traffic(std::size_t substance) const { return traffic_[substance]; }

 private:
  struct End {
    Inlet inlet{};
    bool is_here = true;  ///< or else another rank samples it
    std::array<Buffer<double>, 4> variables;
    Buffer<double> compression;
    Buffer<double> density;
    Buffer<double> ratio;
    // For each substance.
    std::vector<const Origin*> origins;
    std::vector<PointFormula> formulas;
    std::vector<Buffer<Profile>> profiles;
  };

  End make_end(int side, const GivenFormula& density) const;
  /// Gives each substance's range.
  std::vector<Range> fit_profiles(End& end, const flow::Period& period, const State& state) const;
  void share_profiles(End& end, const SweepLayout& layout) const;
  static void take_ranges(const End& end, std::span<const Range> ranges, double time, State& state);
  void prepare_masked(const flow::Period& period, State& state);

  const Terrain& terrain_;
  int axis_;
  std::vector<End> ends_;
  std::vector<Traffic> traffic_;
};

}  // namespace isobit::advection
