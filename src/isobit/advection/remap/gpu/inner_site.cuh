#pragma once

#include "isobit/advection/remap/site.hpp"

namespace isobit::advection {

/// The cells at each end of a line that an InnerSite would seldom serve.
constexpr int margin_of(int order) { return order / 2 + 2; }

/// As Site, but without any care for ends. Near one it reads the wrong items and clears `served`, and the
/// caller turns to a Site.
template <bool kAlongX>
class InnerSite {
 public:
  using Real = double;
  static constexpr bool kMeetsEnds = false;

  /// The face is not that of the first or the last cell of its line, which is longer than any window.
  ISOBIT_INLINE InnerSite(const Sweep& sweep, const Line& line, int face, bool& served)
      : sweep(sweep), line(line), face(face), served_(served) {
    if (sweep.lines.reach == nullptr) return;
    reach_ = sweep.lines.reach[face_index()];
    served_ &= reach_.below >= 1 && reach_.above >= 2;
  }

  ISOBIT_INLINE std::int64_t face_index() const { return line.faces + offset_of(face); }
  ISOBIT_INLINE std::int64_t cell_index() const { return line.cells + offset_of(face); }
  ISOBIT_INLINE InnerSite neighbour(int axis, int side) const {
    return {sweep, beside(sweep.lines, line, axis, side), face, served_};
  }
  ISOBIT_INLINE double weight_across(int axis) const { return transverse_weight(sweep.lines, line, axis); }

  ISOBIT_INLINE double speed() const { return sweep.speed[face_index()]; }

  template <int kCount>
  ISOBIT_INLINE Window<double, kCount> speeds(double shift, int offset) const {
    const std::int64_t first = locate(shift, offset, kCount);
    return blended<kCount>(sweep.speed, [&](const double* speeds) ISOBIT_INLINED {
      return window<kCount>(speeds + line.faces + first);
    });
  }

  template <int kCount>
  ISOBIT_INLINE Window<double, kCount> cells(const double* field, double shift, int offset) const {
    return window<kCount>(field + line.cells + locate(shift, offset, kCount));
  }

  ISOBIT_INLINE static constexpr bool is_buried() { return false; }
  ISOBIT_INLINE static constexpr bool has_face_before() { return true; }
  ISOBIT_INLINE void require(bool holds) const { served_ &= holds; }

  const Sweep& sweep;
  const Line line;
  const int face;

 private:
  ISOBIT_INLINE std::int64_t offset_of(int items) const {
    return kAlongX ? items : std::int64_t{items} * sweep.lines.stride;
  }

  // The offset in the line of a window's first item. It is always safe to read, which saves a branch.
  ISOBIT_INLINE std::int64_t locate(double shift, int offset, int count) const {
    const unsigned items = static_cast<unsigned>(whole_number(shift)) + offset;
    const unsigned last_start = sweep.lines.count - count;
    const unsigned start = std::min(face + items, last_start);
    served_ &= start == face + items;
    if (sweep.lines.reach != nullptr) {
      served_ &= static_cast<int>(items) >= -reach_.below && static_cast<int>(items) <= reach_.above - count;
    }
    return offset_of(static_cast<int>(start));
  }

  template <int kCount>
  ISOBIT_INLINE Window<double, kCount> window(const double* items) const {
    Window<double, kCount> result;
    ISOBIT_UNROLLED
    for (int n = 0; n < kCount; ++n) result[n] = items[offset_of(n)];
    return result;
  }

  Reach reach_{Reach::kEndless, Reach::kEndless};
  bool& served_;
};

}  // namespace isobit::advection
