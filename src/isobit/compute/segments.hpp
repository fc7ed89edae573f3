#pragma once

#include <algorithm>
#include <cstdint>

#include "isobit/compute/extent.hpp"
#include "isobit/compute/tasks.hpp"

// Stands before a loop whose items do not read what others write. Clang gets no hint: its `assume_safety`
// also covers a kernel's local arrays, which all items share once it is inlined, and gives wrong results.
#if defined(__clang__) || defined(__CUDACC__)
#define ISOBIT_INDEPENDENT_ITEMS
#else
#define ISOBIT_INDEPENDENT_ITEMS _Pragma("GCC ivdep")
#endif

// Launches and reductions cut rows into segments. A reduction's value depends on these two sizes.
namespace isobit::detail {

inline constexpr int kSegmentLength = 4096;
inline constexpr int kLanes = 32;

struct Segment {
  int first;
  int count;
  int j;
  int k;
};

ISOBIT_HD constexpr int segments_per_row(const Extent& extent) { return pieces(extent.x, kSegmentLength); }
ISOBIT_HD constexpr std::int64_t segment_count(const Extent& extent) {
  return segments_per_row(extent) * extent.rows();
}

ISOBIT_HD constexpr Segment segment_at(const Extent& extent, std::int64_t index) {
  const int per_row = segments_per_row(extent);
  const std::int64_t row = index / per_row;
  const int first = static_cast<int>(index % per_row) * kSegmentLength;
  const int rest = extent.x - first;
  return {first, rest < kSegmentLength ? rest : kSegmentLength, static_cast<int>(row % extent.y),
          static_cast<int>(row / extent.y)};
}

/// Calls `visit(index, segment)` for every segment, on threads if there is enough work to pay for them.
template <class Visit>
void for_each_segment(int threads, const Extent& extent, const Visit& visit) {
  const auto share = [&](std::int64_t first, std::int64_t last) {
    Segment segment = segment_at(extent, first);
    for (std::int64_t index = first; index < last; ++index) {
      visit(index, segment);
      // Stepping saves the divisions of segment_at, which would outweigh a short row.
      segment.first += segment.count;
      if (segment.first == extent.x) {
        segment.first = 0;
        if (++segment.j == extent.y) {
          segment.j = 0;
          ++segment.k;
        }
      }
      segment.count = std::min(kSegmentLength, extent.x - segment.first);
    }
  };
  constexpr std::int64_t kItemsWorthThreads = 8192;
  if (threads == 1 || extent.size() < kItemsWorthThreads) {
    share(0, segment_count(extent));
  } else {
    for_each_share(threads, segment_count(extent), std::cref(share));
  }
}

}  // namespace isobit::detail
