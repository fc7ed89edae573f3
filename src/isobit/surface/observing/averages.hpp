#pragma once

#include <span>
#include <string>
#include <vector>

#include "isobit/surface/observing/bins.hpp"
#include "isobit/surface/observing/estimate.hpp"

namespace isobit::surface {

/// How many molecules of a gas each reaction makes.
std::vector<double> gas_weights(const Model& model, int gas);
/// The events between each two edges, each times its reaction's weight.
std::vector<double> weighted_events(std::span<const Mark> edges, std::span<const double> weights);

/// Means over time of coverages and rates. They have bins of their own, so sampling cannot change them.
class Averages {
 public:
  /// `last` is the reading at the last edge. If that is the only one, the means are its state.
  Averages(const Model& model, std::vector<Mark> edges, Reading last);

  bool is_halted() const { return last_.halted; }
  double events() const { return edges_.back().events - edges_.front().events; }
  const Estimate& tof(int gas) const { return tofs_[gas]; }
  /// How many independent values the slowest coverage or TOF is worth.
  double fewest_samples() const;
  /// Why the errors may be too small, or nothing.
  std::string doubt() const;
  /// `selectivity` has a weight for each gas, or is empty.
  void report(std::span<const double> selectivity, Value& summary) const;

 private:
  /// On the sites of a type, or on all if it is negative.
  Estimate coverage(int type, int state) const;
  /// Per site and time.
  Estimate rate(std::span<const double> weights) const;
  /// The summary's keys of the means that rise or fall.
  std::vector<std::string> drifting() const;
  /// Where only the fast steps of a stiff mechanism have happened, the means look steady. This says what has
  /// had no time to change, or nothing.
  std::string idle_part() const;
  void report_selectivity(std::span<const double> weights, Value& summary) const;

  const Model& model_;
  std::vector<Mark> edges_;
  Reading last_;
  std::vector<Estimate> coverages_;
  std::vector<Estimate> tofs_;
};

}  // namespace isobit::surface
