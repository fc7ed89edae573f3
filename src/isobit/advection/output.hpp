#pragma once

#include "isobit/advection/state.hpp"
#include "isobit/io/recorder.hpp"
#include "isobit/io/value.hpp"

namespace isobit::advection {

/// Records a state whose clocks agree. It lives no longer than its `scratch`, which has room for a field.
class Output {
 public:
  Output(const Terrain& terrain, State& state, double* scratch, Recorder& recorder)
      : terrain_(terrain), model_(terrain.model()), state_(state), scratch_(scratch), recorder_(recorder) {}

  void record_grid();
  void record_budget(double time);
  void record_snapshot(double time);
  /// Records the fields, and gives the summary's figures for the density and the tracers.
  Value record_fields(double time);

 private:
  std::vector<Dimension> grid_dimensions() const;
  ArrayLayout layout_of(std::size_t substance, bool is_snapshot) const;
  void record_scratch(const ArrayLayout& layout);
  Value figures_of(Substance& substance, double time);

  const Terrain& terrain_;
  const Model& model_;
  State& state_;
  double* scratch_;
  Recorder& recorder_;
};

}  // namespace isobit::advection
