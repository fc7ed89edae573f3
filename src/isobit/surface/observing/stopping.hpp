#pragma once

#include <string>
#include <vector>

#include "isobit/surface/observing/averages.hpp"

namespace isobit::surface {

/// A run ends once its means are steady and, if there is a gas, its TOF is known to within a share of itself.
struct Until {
  int gas = -1;
  double error = 0;
};

/// Stopping as soon as an error looks small would pick the errors that are too small. So a first pass only
/// books the earliest end, at twice the time, when the averages are made of new data.
class StoppingRule {
 public:
  StoppingRule(const Model& model, const Until& until) : model_(model), until_(until) {}

  bool is_met() const { return met_; }
  /// `span` is the time since the origin of the bins.
  void test(const Averages& averages, double span);
  /// What is still wanting, for a run that has reached a limit instead.
  std::string shortfall(const Averages& averages) const;
  void keep(Archive archive);

 private:
  struct Test {
    double span = 0;
    double error = 0;
  };

  /// Why the means cannot be trusted yet, or nothing.
  std::string obstacle(const Averages& averages) const;
  /// Of the TOF. It is 0 without one, and infinite while there is an obstacle.
  double relative_error(const Averages& averages) const;
  void judge(const Test& test);

  const Model& model_;
  Until until_;
  std::vector<Test> tests_;
  double earliest_end_ = kNever;
  bool met_ = false;
};

}  // namespace isobit::surface
