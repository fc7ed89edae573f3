#pragma once

#include <algorithm>

#include "isobit/advection/remap/continuation.hpp"
#include "isobit/advection/remap/sweep.hpp"

namespace isobit::advection {

/// A displacement of more cells than this counts as a fold.
inline constexpr int kFarthest = 1 << 28;

/// A shift as an integer. One that is too large, or NaN, gives some value beyond kFarthest.
ISOBIT_INLINE int whole_number(double shift) {
#ifdef __CUDA_ARCH__
  return __double2int_rz(shift);
#else
  return std::fabs(shift) < 2 * kFarthest ? static_cast<int>(shift) : 2 * kFarthest;
#endif
}

/// The line beside `line` along another axis, or itself at an end. `side` is -1 or 1.
ISOBIT_INLINE Line beside(const Lines& lines, const Line& line, int axis, int side) {
  const int count = flow::size_along(lines.cells, axis);
  int steps = side;
  if (lines.is_last(axis, line.start[axis], side > 0 ? 1 : 0))
    steps = lines.periodic[axis] ? side - side * count : 0;
  Line next = line;
  next.start[axis] += steps;
  next.cells += steps * flow::stride_along(lines.cells, axis);
  next.faces += steps * flow::stride_along(flow::faces_of(lines.cells, lines.axis), axis);
  return next;
}

/// Of the product of two differences between the lines beside `line`, in the transverse term.
ISOBIT_INLINE double transverse_weight(const Lines& lines, const Line& line, int axis) {
  const bool one_sided = !lines.periodic[axis] && (lines.is_last(axis, line.start[axis], 0) ||
                                                   lines.is_last(axis, line.start[axis], 1));
  return one_sided ? 1.0 / 12 : 1.0 / 48;
}

/// As Blend's own sum, of the windows that `window_of(array)` gives.
template <int kCount, class WindowOf>
ISOBIT_INLINE Window<double, kCount> blended(const flow::Blend& blend, const WindowOf& window_of) {
  Window<double, kCount> result = window_of(blend.first);
  if (blend.second == nullptr) {
    ISOBIT_UNROLLED
    for (double& value : result.values) value *= blend.first_weight;
    return result;
  }
  Window<double, kCount> second = window_of(blend.second);
  ISOBIT_UNROLLED
  for (int n = 0; n < kCount; ++n)
    result[n] = fused(blend.second_weight, second[n], result[n] * blend.first_weight);
  return result;
}

/// A face and the cell above it, from which the scheme reads its line. Shifts are whole numbers of cells
/// from there. This kind serves any face; a LaneSite on a CPU and an InnerSite on a GPU are faster.
class Site {
 public:
  using Real = double;
  static constexpr bool kMeetsEnds = true;

  /// `face` may lie one before the line's first.
  ISOBIT_INLINE Site(const Sweep& sweep, const Line& line, int face) : sweep(sweep), line(line) {
    const Lines& lines = sweep.lines;
    if (lines.wraps) {
      this->face = face < 0 ? lines.count - 1 : (face == lines.count ? 0 : face);
    } else {
      this->face = std::max(face, 0);
    }
    first = lines.wraps ? -Reach::kEndless : 0;
    last = lines.wraps ? Reach::kEndless : lines.count;
    if (lines.reach == nullptr) return;
    const Reach reach = lines.reach[face_index()];
    first = this->face - reach.below;
    last = this->face + reach.above;
  }

  ISOBIT_INLINE std::int64_t face_index() const {
    return line.faces + std::int64_t{face} * sweep.lines.stride;
  }
  ISOBIT_INLINE std::int64_t cell_index() const {
    return line.cells + std::int64_t{face} * sweep.lines.stride;
  }

  ISOBIT_INLINE Site neighbour(int axis, int side) const {
    return {sweep, beside(sweep.lines, line, axis, side), face};
  }

  ISOBIT_INLINE double weight_across(int axis) const { return transverse_weight(sweep.lines, line, axis); }

  ISOBIT_INLINE double speed() const { return sweep.speed[face_index()]; }

  /// Speeds at the faces from `shift + offset` on.
  template <int kCount>
  ISOBIT_INLINE Window<double, kCount> speeds(double shift, int offset) const {
    const Lines& lines = sweep.lines;
    const int start = index(shift) + offset;
    const int top = std::min(last, lines.wraps ? lines.count - 1 : lines.count);
    return blended<kCount>(sweep.speed, [&](const double* speeds) ISOBIT_INLINED {
      return window<kCount>(speeds + line.faces, start, last, top, kSpeedDegree);
    });
  }

  /// A field's cells from `shift + offset` on.
  template <int kCount>
  ISOBIT_INLINE Window<double, kCount> cells(const double* field, double shift, int offset) const {
    return window<kCount>(field + line.cells, index(shift) + offset, last - 1,
                          std::min(last, sweep.lines.count) - 1, kCellDegree);
  }

  /// Calls `visit(index)` with the index in a field of each cell from shift `from` up to `to`.
  template <class Visit>
  ISOBIT_INLINE void for_each_cell(double from, double to, const Visit& visit) const {
    if (!(from < to)) return;
    const int end = index(to);
    for (int cell = index(from); cell < end; ++cell) {
      visit(line.cells + std::int64_t{wrapped(cell, sweep.lines.count)} * sweep.lines.stride);
    }
  }

  /// Whether neither side of the face is fluid.
  ISOBIT_INLINE bool is_buried() const { return first == last; }
  ISOBIT_INLINE bool has_face_before() const { return face != first; }
  /// Whether the cell at `shift` lies outside the segment.
  ISOBIT_INLINE bool is_outside(double shift) const { return index(shift) < first || index(shift) >= last; }
  /// The segment's cells below (0) or above (1) the face.
  ISOBIT_INLINE double room(int side) const { return side == 0 ? face - first : last - face; }
  ISOBIT_INLINE bool is_closed_end(int side) const {
    return face == (side == 0 ? first : last) && !is_open(side);
  }
  /// Whether the segment's lower (0) or upper (1) end is one of the grid's.
  ISOBIT_INLINE bool ends_with_grid(int side) const {
    return !sweep.lines.wraps && (side == 0 ? first == 0 : last == sweep.lines.count);
  }
  ISOBIT_INLINE bool is_open(int side) const {
    const Lines& lines = sweep.lines;
    if (ends_with_grid(side)) return lines.open[side];
    const std::int64_t cell = wrapped(side == 0 ? first - 1 : last, lines.count);
    return lines.kinds[line.cells + cell * lines.stride] == CellKind::kOpen;
  }
  ISOBIT_INLINE std::int64_t line_index() const {
    return sweep.lines.plane().index(line.start[0], line.start[1], line.start[2]);
  }

  const Sweep& sweep;
  Line line;
  int face;
  int first;  ///< the faces at the ends of its segment, which may lie beyond those of a periodic line
  int last;

 private:
  ISOBIT_INLINE int index(double shift) const {
    return face + std::clamp(whole_number(shift), -2 * kFarthest, 2 * kFarthest);
  }

  // Items exist up to `end`, and are stored in place up to `top`.
  template <int kCount>
  ISOBIT_INLINE Window<double, kCount> window(const double* items, int start, int end, int top,
                                              int degree) const {
    const Lines& lines = sweep.lines;
    if (start < std::max(first, 0) || start + kCount - 1 > top)
      return continued<kCount>(items, lines.stride, start, first, end, lines.wraps ? lines.count : 0, degree);
    Window<double, kCount> result;
    ISOBIT_UNROLLED
    for (int n = 0; n < kCount; ++n) result[n] = items[std::int64_t{start + n} * lines.stride];
    return result;
  }
};

}  // namespace isobit::advection
