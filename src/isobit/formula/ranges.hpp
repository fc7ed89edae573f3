#pragma once

#include <cmath>
#include <vector>

#include "isobit/formula/evaluation.hpp"

namespace isobit {

/// Finds the rows of an evaluation, along one axis, whose points all give one value.
class FlatRows {
 public:
  /// Unless both ends are finite, it may hold anything, a NaN too.
  struct Range {
    double low = NAN;
    double high = NAN;

    bool is_known() const { return std::isfinite(low) && std::isfinite(high); }
    bool is_point() const { return is_known() && low == high; }
    bool excludes_zero() const { return is_known() && (low > 0 || high < 0); }
  };

  /// The evaluation outlives this.
  FlatRows(const Evaluation& evaluation, int axis, int threads);

  /// Whether interval arithmetic proves it for a row, but for the sign of a zero. The bounds hold for the
  /// rounded values, so skipping points on its word changes no bit.
  bool is_flat(const std::array<int, 3>& start) const;

 private:
  /// The range of a stored part in each row. Rows share one along the axes that the part does not use.
  struct Hulls {
    std::array<std::int64_t, 3> strides{};
    std::vector<Range> ranges;
  };

  Hulls hulls_of(const Operand& operand, int threads) const;
  std::int64_t place(const Hulls& hulls, std::array<int, 3> start) const;

  const Evaluation& evaluation_;
  int axis_;
  /// For each instruction that reads a variable, in their order.
  std::vector<Hulls> hulls_;
};

}  // namespace isobit
