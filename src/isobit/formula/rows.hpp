#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "isobit/compute/segments.hpp"
#include "isobit/formula/evaluation.hpp"

namespace isobit {

/// Calls `visit(start, count)` for each row of a box, along x or y. Rows start at multiples of kRowLength.
template <class Visit>
void for_each_formula_row(int threads, const Extent& box, int axis, const Visit& visit) {
  static_assert(detail::kSegmentLength % kRowLength == 0);
  detail::for_each_segment(threads, axis == 0 ? box : Extent{box.y, box.x, box.z},
                           [&](std::int64_t, detail::Segment part) {
                             for (int done = 0; done < part.count; done += kRowLength) {
                               std::array start{part.first + done, part.j, part.k};
                               std::swap(start[0], start[axis]);
                               visit(start, std::min(kRowLength, part.count - done));
                             }
                           });
}

}  // namespace isobit
