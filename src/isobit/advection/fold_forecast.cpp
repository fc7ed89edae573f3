#include "isobit/advection/fold_forecast.hpp"

#include "isobit/advection/survey.hpp"

namespace isobit::advection {

bool FoldForecast::may_fold(const flow::Blend& speed, std::int64_t edition) {
  if (!terrain_.is_split() && !terrain_.device().is_gpu()) return true;
  if (std::exchange(edition_, edition) != edition) {
    is_surveyed_ = std::exchange(sweeps_, 0) >= kSweepsWorthSurvey;
    const std::array arrays{speed.first, speed.second};
    for (int n = 0; is_surveyed_ && n < 2 && arrays[n] != nullptr; ++n) {
      const Extremes found =
          Surveyor(terrain_, {terrain_.cells(), axis_}, false).measure({arrays[n], nullptr, 1, 0});
      stretches_[n] = found.stretch + found.flaw;
      peaks_[n] = found.peak;
    }
  }
  ++sweeps_;
  const auto blended = [&](const std::array<double, 2>& sizes) {
    return std::fabs(speed.first_weight) * sizes[0] + std::fabs(speed.second_weight) * sizes[1];
  };
  return !(is_surveyed_ && blended(stretches_) <= kSafeStretch && blended(peaks_) <= kSafeCourant);
}

}  // namespace isobit::advection
