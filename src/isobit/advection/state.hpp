#pragma once

#include <memory>

#include "isobit/advection/terrain.hpp"
#include "isobit/arithmetic/exact_sum.hpp"
#include "isobit/io/archive.hpp"

namespace isobit::advection {

/// Where a quantity's mass has come from and gone, in units of `Terrain::cell_volume`.
struct Budget {
  double initial = 0;
  ExactSum inflow;
  ExactSum outflow;
  ExactSum source;
  ExactSum decay;
  ExactSum unmet;      ///< what a source could not do: a sink found too little, or an emission no carrier
  double largest = 0;  ///< the most that was held

  /// What should be held now.
  double expected() const {
    ExactSum sum;
    for (const double term : {initial, inflow.value(), -outflow.value(), source.value(), -decay.value()})
      sum.add(term);
    return sum.value();
  }
  void note_held(double mass) { largest = std::max(largest, std::fabs(mass)); }
  void keep(Archive archive);
};

/// The state of the density or of a tracer.
struct Substance {
  const Quantity* quantity = nullptr;
  /// For the density, its mass in each cell; for a tracer, its mixing ratio.
  Field<double> values;
  double low = 0;  ///< bounds that a tracer keeps
  double high = 0;
  Budget budget;
  std::unique_ptr<flow::TimeField> source;
  flow::Blend last_source;  ///< without an array if there is no source
  flow::Period source_period;

  /// Sets `last_source`.
  void take_source(const flow::Period& period);
  void keep(Archive archive);
};

/// All that changes in a run. Between the stops of a run, the clocks differ: each process has been carried
/// out up to its own time.
struct State {
  std::vector<Substance> substances;  ///< the density first
  bool non_negative = true;
  std::array<double, 3> axis_clocks{};
  double source_clock = 0;
  double decay_clock = 0;

  Substance& density() { return substances.front(); }
  const Substance& density() const { return substances.front(); }
  void keep(Archive& archive);
};

}  // namespace isobit::advection
