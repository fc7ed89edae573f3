#pragma once

#include <limits>

namespace isobit::reactor::drift {

/// How hard a cascade works in each step of an iteration. Coarse cells mix streams that run against each
/// other, and so can overshoot; enough passes always flush that out. They are tripled when the residual grows
/// or stalls.
class Effort {
 public:
  /// Begins a step. Returns whether the factor has changed.
  bool rises_at(double residual) {
    if (residual < best_ / 2 || steps_ == 1) mark(residual);
    const bool rises = (residual > 10 * best_ || steps_ - marked_ > kPatience) && factor_ < kLargestFactor;
    if (rises) {
      factor_ *= 3;
      mark(residual);
    }
    ++steps_;
    spent_ += factor_;
    return rises;
  }
  int factor() const { return factor_; }
  int spent() const { return spent_; }
  bool is_spent() const { return spent_ > kMostSpent; }

 private:
  static constexpr int kPatience = 60;
  static constexpr int kLargestFactor = 243;
  static constexpr int kMostSpent = 100'000;

  void mark(double residual) {
    best_ = residual;
    marked_ = steps_;
  }

  double best_ = std::numeric_limits<double>::infinity();
  int marked_ = 0;
  int steps_ = 0;
  int factor_ = 1;
  int spent_ = 0;
};

}  // namespace isobit::reactor::drift
