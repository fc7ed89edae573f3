#pragma once

#include <algorithm>
#include <vector>

#include "isobit/io/value.hpp"
#include "isobit/surface/observing/estimate.hpp"
#include "isobit/surface/observing/ledger.hpp"

namespace isobit::surface {

/// Means over time of coverages and rates. They are kept in bins of their own, so sampling cannot change
/// them.
class Averages {
 public:
  /// How many bins it takes for so many sweeps. Bins much shorter than a sweep would tell nothing new.
  static int bins_for(double sweeps) { return static_cast<int>(std::clamp(2 * sweeps, 4.0, 50.0)); }

  explicit Averages(const System& system) : system_(system) {}

  /// The first call begins the first bin, and each later one ends a bin.
  void mark(Ledger& ledger);
  /// Adds the means to a summary.
  void report(const Ledger& ledger, Value& summary) const;

 private:
  struct Mark {
    Tick tick;
    std::vector<double> census_sums;
    std::vector<std::int64_t> events;
  };

  /// On the sites of a type, or on all if it is negative.
  Estimate coverage(const Ledger& ledger, int type, int state) const;
  /// Per site and time, of the events of each reaction times its weight.
  Estimate rate(const std::vector<int>& weights) const;

  System system_;
  std::vector<Mark> marks_;
};

}  // namespace isobit::surface
