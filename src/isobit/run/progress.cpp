#include "isobit/run/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace isobit {
namespace {

constexpr const char* kWipeLine = "\r\033[K";

std::string duration_text(double seconds) {
  if (seconds > 2 * 86400) return fmt::format("{:.0f} days", seconds / 86400);
  const auto whole = static_cast<int>(std::ceil(seconds));
  if (whole >= 3600) return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
  if (whole >= 60) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} s", whole);
}

}  // namespace

std::string progress_text(double share_done, double seconds_spent) {
  if (!(share_done > 0)) return "  0 %";
  const double share = std::min(share_done, 1.0);
  return fmt::format("{:3.0f} %  {} left", std::floor(100 * share),
                     duration_text(seconds_spent * (1 - share) / share));
}

ProgressLine::ProgressLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(double share_done) {
  constexpr double kSecondsBetween = 0.2;
  if (!on_terminal_ || watch_.seconds() < last_shown_ + kSecondsBetween) return;
  last_shown_ = watch_.seconds();
  std::fputs((kWipeLine + progress_text(share_done, last_shown_)).c_str(), stderr);
}

void ProgressLine::clear() {
  if (last_shown_ > 0) std::fputs(kWipeLine, stderr);
  last_shown_ = 0;
}

}  // namespace isobit
