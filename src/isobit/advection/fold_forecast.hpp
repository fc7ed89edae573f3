#pragma once

#include "isobit/advection/terrain.hpp"

namespace isobit::advection {

/// Rules out folds along an axis from the velocity alone. Ranks then need not wait for each other after a
/// sweep, nor a host for its GPU.
class FoldForecast {
 public:
  // If neighbouring speeds differ by s, a cubic through them has a slope of 4s/3 at most, and neighbouring
  // displacements differ by less than 1.25 s + s^2. A fold takes 0.49, or a far longer way.
  static constexpr double kSafeStretch = 0.3;
  static constexpr double kSafeCourant = 1e7;

  FoldForecast(const Terrain& terrain, int axis) : terrain_(terrain), axis_(axis) {}

  /// For each sweep, on all ranks, which get one answer. `speed` is in cells, from that edition of the
  /// velocity.
  bool may_fold(const flow::Blend& speed, std::int64_t edition);

 private:
  /// An edition must last for so many sweeps to repay its survey.
  static constexpr std::int64_t kSweepsWorthSurvey = 8;

  const Terrain& terrain_;
  int axis_;
  std::int64_t edition_ = -1;
  std::int64_t sweeps_ = kSweepsWorthSurvey;  ///< with that edition
  bool is_surveyed_ = false;
  // Of each array of the blend.
  std::array<double, 2> stretches_{};
  std::array<double, 2> peaks_{};
};

}  // namespace isobit::advection
