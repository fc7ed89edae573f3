#pragma once

#include <algorithm>
#include <cstdint>

#include "isobit/advection/remap/real.hpp"

// How a line goes on beyond its ends.
namespace isobit::advection {

ISOBIT_INLINE int wrapped(int index, int period) {
  // A GPU is slow to divide, and one lap is nearly always enough.
  index += index < 0 ? period : (index < period ? 0 : -period);
  if (index >= 0 && index < period) return index;
  index %= period;
  return index < 0 ? index + period : index;
}

/// The degrees of the polynomials that continue a line beyond its ends. Higher ones are unstable.
inline constexpr int kSpeedDegree = 1;
inline constexpr int kCellDegree = 2;

/// The item that lies `beyond` an end. `item(n)` is the nth from that end, for n up to `degree`.
template <class Item>
ISOBIT_INLINE double extrapolated(const Item& item, int degree, double beyond) {
  if (degree == 0) return item(0);
  const double slope = item(0) - item(1);
  if (degree == 1) return item(0) + beyond * slope;
  const double bend = slope - (item(1) - item(2));
  return item(0) + beyond * (slope + (beyond + 1) / 2 * bend);
}

/// The items from `start` of a line whose items from `first` to `last` exist. `period` is 0 for a line with
/// ends.
template <int kCount>
ISOBIT_OUT_OF_LINE Window<double, kCount> continued(const double* line, int stride, int start, int first,
                                                    int last, int period, int degree) {
  const auto stored = [period](int n) { return period > 0 ? wrapped(n, period) : n; };
  Window<double, kCount> result;
  int place = stored(std::clamp(start, first, last));
  ISOBIT_UNROLLED
  for (int n = 0; n < kCount; ++n) {
    result[n] = line[std::int64_t{place} * stride];
    if (start + n >= first && start + n < last) place = place + 1 == period ? 0 : place + 1;
  }
  degree = std::min(first + degree, last) - first;
  for (int inward = start < first ? 1 : -1; inward >= (start + kCount - 1 > last ? -1 : 1); inward -= 2) {
    const int end = inward > 0 ? first : last;
    Window<double, kCellDegree + 1> near;
    ISOBIT_UNROLLED
    for (int n = 0; n <= kCellDegree; ++n)
      near[n] = line[std::int64_t{stored(end + std::min(n, degree) * inward)} * stride];
    ISOBIT_UNROLLED
    for (int n = 0; n < kCount; ++n) {
      const int beyond = (end - start - n) * inward;
      if (beyond > 0) result[n] = extrapolated([&](int item) { return near[item]; }, degree, beyond);
    }
  }
  return result;
}

}  // namespace isobit::advection
