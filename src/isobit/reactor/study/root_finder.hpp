#pragma once

#include <optional>
#include <vector>

namespace isobit::reactor {

/// Looks for a zero within a range with few evaluations: by secants, kept inside a bracket once there is one.
class RootFinder {
 public:
  struct Point {
    double x;
    double value;
  };

  RootFinder(double lowest, double highest) : lowest_(lowest), highest_(highest) {}

  /// Takes the function's value at a point, and returns where to look next. It returns nothing if the bracket
  /// has closed, or if there is none and both ends of the range have been seen.
  std::optional<double> next(const Point& point);
  bool has_bracket() const { return below_ && above_; }
  const std::vector<Point>& points() const { return points_; }

 private:
  std::optional<double> towards_root(double secant) const;

  double lowest_;
  double highest_;
  std::vector<Point> points_;
  std::optional<Point> below_;
  std::optional<Point> above_;
};

}  // namespace isobit::reactor
