#pragma once

#include <limits>
#include <vector>

namespace isobit {
struct ArrayInfo;
}

namespace isobit::flow {

/// How the stored values of a file's array become numbers, by the CF conventions.
struct Packing {
  struct Range {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
  };

  std::vector<double> fills;  ///< stored values that mean "no data"
  double modulus = 0;         ///< added to negative integers that stand for unsigned ones
  Range valid_stored;
  double scale = 1;
  double offset = 0;
  Range valid_unpacked;
  double unit = 1;

  /// `more_fills` are those that a case adds to the array's own.
  static Packing of(const ArrayInfo& array, const std::vector<double>& more_fills = {});

  /// NaN for a gap.
  double unpack(double stored) const {
    for (const double fill : fills) {
      if (stored == fill) return std::numeric_limits<double>::quiet_NaN();
    }
    if (stored < 0) stored += modulus;
    const double value = stored * scale + offset;
    const bool invalid = stored < valid_stored.low || stored > valid_stored.high ||
                         value < valid_unpacked.low || value > valid_unpacked.high;
    return invalid ? std::numeric_limits<double>::quiet_NaN() : value * unit;
  }
};

}  // namespace isobit::flow
