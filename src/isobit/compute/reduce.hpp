#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include "isobit/compute/device.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/compute/segments.hpp"

namespace isobit {

/// A reduction's term whose `+` keeps the larger value, or a NaN.
struct Largest {
  double value = -std::numeric_limits<double>::infinity();
  ISOBIT_INLINE friend Largest operator+(Largest a, Largest b) {
    return {b.value > a.value || std::isnan(b.value) ? b.value : a.value};
  }
};

/// A reduction's term whose `+` keeps the smaller value, or a NaN.
struct Smallest {
  double value = std::numeric_limits<double>::infinity();
  ISOBIT_INLINE friend Smallest operator+(Smallest a, Smallest b) {
    return {b.value < a.value || std::isnan(b.value) ? b.value : a.value};
  }
};

template <class Kernel>
using TermOf = std::invoke_result_t<const Kernel&, int, int, int>;

/// Defined in reduce.cuh. It leaves the totals of the segments at the start of gpu::scratch.
/// A module's .cu file instantiates it for each of its reductions:
///
///     template auto reduce_on_gpu(const Extent&, const reactor::Source&) -> TermOf<reactor::Source>;
template <class Kernel>
TermOf<Kernel> reduce_on_gpu(const Extent& extent, const Kernel& kernel);

namespace detail {

/// The totals of one pass of a reduction, as the terms of the next.
template <class Term>
struct Totals {
  const Term* totals;
  Extent extent;
  ISOBIT_INLINE Term operator()(int i, int j, int k) const { return totals[extent.index(i, j, k)]; }
};

/// The box formed by the totals of a box's segments. An axis that is down to one total is dropped.
constexpr Extent extent_of_totals(const Extent& extent) {
  Extent next{segments_per_row(extent), extent.y, extent.z};
  while (next.x == 1 && next.size() > 1) next = {next.y, next.z, 1};
  return next;
}

// What a warp does: lane l adds terms l, l + 32, ... in order, and then the lanes are added by halves.
template <class Kernel>
TermOf<Kernel> segment_total(const Kernel kernel,  // NOLINT(performance-unnecessary-value-param): see launch
                             const Segment segment) {
  std::array<TermOf<Kernel>, kLanes> lanes{};
  for (int done = 0; done < segment.count; done += kLanes) {
    const int count = std::min(kLanes, segment.count - done);
    ISOBIT_INDEPENDENT_ITEMS
    for (int lane = 0; lane < count; ++lane) {
      lanes[lane] = lanes[lane] + kernel(segment.first + done + lane, segment.j, segment.k);
    }
  }
  for (int half = kLanes / 2; half > 0; half /= 2) {
    for (int lane = 0; lane < half; ++lane) lanes[lane] = lanes[lane] + lanes[lane + half];
  }
  return lanes[0];
}

template <class Kernel>
std::vector<TermOf<Kernel>> segment_totals_on_cpu(int threads, const Extent& extent, const Kernel& kernel) {
  std::vector<TermOf<Kernel>> totals(segment_count(extent));
  for_each_segment(threads, extent, [&](std::int64_t index, const Segment& segment) {
    totals[index] = segment_total(kernel, segment);
  });
  return totals;
}

template <class Kernel>
TermOf<Kernel> reduce_on_cpu(int threads, const Extent& extent, const Kernel& kernel) {
  using Term = TermOf<Kernel>;
  const std::vector<Term> totals = segment_totals_on_cpu(threads, extent, kernel);
  if (totals.size() == 1) return totals[0];
  const Extent next = extent_of_totals(extent);
  return reduce_on_cpu(threads, next, Totals<Term>{totals.data(), next});
}

}  // namespace detail

/// Adds up `kernel(i, j, k)` over `extent`, with the same bits on every device.
///
/// The additions form a tree that depends on the extent alone: along each row, then over the rows of each
/// plane, then over the planes. Slabs therefore need to exchange only one total for each of their layers.
/// A term is a number, Largest, Smallest, or a struct of them with a `+` and with `{}` as its neutral value.
/// The kernel is called once for each item and may write, as under `launch`.
template <class Kernel>
TermOf<Kernel> reduce(const Device& device, const Extent& extent, const Kernel& kernel) {
  if (extent.size() == 0) return {};
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return reduce_on_gpu(extent, kernel);
  }
  return detail::reduce_on_cpu(device.threads(), extent, kernel);
}

}  // namespace isobit
