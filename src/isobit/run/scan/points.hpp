#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isobit/io/setting.hpp"

namespace isobit {

/// A setting that a scan varies.
struct ScanAxis {
  /// As the user wrote it: a parameter's name, or a dotted key.
  std::string name;
  std::string key;
  std::vector<Value> values;

  bool is_numeric() const;
};

/// The runs of a `[scan]`: every combination of the axes' values, the last axis running fastest, and each of
/// those points with every replica.
class ScanPoints {
 public:
  static constexpr std::int64_t kMostRuns = 1'000'000;

  /// Throws InputError.
  explicit ScanPoints(const Setting& root);

  const std::vector<ScanAxis>& axes() const { return axes_; }
  std::int64_t replicas() const { return replicas_; }
  std::int64_t points() const { return points_; }
  std::int64_t runs() const { return points_ * replicas_; }

  /// The index of a point's value along an axis.
  std::size_t place(std::int64_t point, std::size_t axis) const;
  /// The case of one run, as `--set` would give it.
  Setting case_of(std::int64_t run) const;
  /// Such as "T = 500, replica 2".
  std::string label(std::int64_t run) const;
  /// A few runs that span the scan: along each axis from the first point, and the last point.
  std::vector<std::int64_t> sample() const;

 private:
  void read_axes(const Setting& table, const std::string& prefix);
  std::int64_t stride(std::size_t axis) const;

  Setting root_;
  std::vector<ScanAxis> axes_;
  std::int64_t replicas_ = 1;
  std::int64_t points_ = 1;
};

}  // namespace isobit
