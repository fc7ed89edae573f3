#pragma once

#include <limits>
#include <span>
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

  /// Fills `values`, which is another array, with NaN for each gap.
  void unpack(std::span<const double> stored, double* values) const;
  double unpack(double stored) const;
};

}  // namespace isobit::flow
