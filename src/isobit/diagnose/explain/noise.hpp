#pragma once

#include <map>

#include "isobit/diagnose/explain/laboratory.hpp"

namespace isobit::diagnose {

/// A difference up to this many times the noise is taken for rounding, and one from kBugRatio on for a bug.
inline constexpr double kRoundingRatio = 30;
inline constexpr double kBugRatio = 1000;

/// How far a program's outputs move when every operation is rounded another way.
class RoundingNoise {
 public:
  /// Reruns the sides that are built for the CPU and that repeat under `changes`.
  RoundingNoise(Laboratory& laboratory, Changes changes);

  bool is_measured() const { return obstacle_.empty(); }
  const std::string& obstacle() const { return obstacle_; }
  NoiseMeasure measure(const Comparison& difference) const;

 private:
  struct Spread {
    double numbers = 0;
    bool more_than_numbers = false;
  };

  std::map<std::string, Spread> by_array_;
  std::string obstacle_;
};

}  // namespace isobit::diagnose
