#pragma once

#include <vector>

#include "isobit/flow/blend.hpp"

namespace isobit::flow {

/// A span of time, and the instant that stands for it where a mean would cost too much.
struct Period {
  double from = 0;
  double to = 0;
  double instant = 0;

  static Period between(double from, double to) { return {from, to, (from + to) / 2}; }
  static Period at(double time) { return {time, time, time}; }
};

/// An array on a device that changes with time.
class TimeField {
 public:
  virtual ~TimeField() = default;

  /// Its mean over the period, to second order. That is valid until the next call, and does not depend on
  /// earlier calls.
  virtual Blend over(const Period& period) = 0;
  /// Changes whenever `over` gives other arrays, and not just other weights.
  virtual std::int64_t edition() const { return 0; }
  /// Whether only the weight of one array changes.
  virtual bool keeps_shape() const = 0;
  /// Times from 0 to `end` between which it is linear; none if it is not.
  virtual std::vector<double> knots(double end) const = 0;
};

}  // namespace isobit::flow
