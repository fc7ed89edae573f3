#pragma once

#include <chrono>

namespace isobit {

/// Wall-clock time since it was made. It may be reported, but must never reach a result.
class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace isobit
