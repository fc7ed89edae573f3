#pragma once

#include "isobit/advection/remap/site.hpp"

namespace isobit::advection {

/// The cells at each end of a line that an InnerSite would seldom serve.
constexpr int margin_of(int order) { return order / 2 + 2; }

/// As Site, for one face or for lanes of faces that are neighbours in memory, but without any care for ends.
/// It serves where no end is near and the lanes' shifts differ by at most one. Otherwise it reads the wrong
/// items and clears `served`, and the caller turns to a Site.
template <class AnyReal, bool kAlongX>
class InnerSite {
 public:
  using Real = AnyReal;
  static constexpr bool kMeetsEnds = false;
  static constexpr int kWidth = std::is_same_v<Real, double> ? 1 : kLanes;

  /// `line` and `face` are those of the first lane. No lane may be in the first or the last cell of
  /// its line, and the line must be longer than any window.
  ISOBIT_INLINE InnerSite(const Sweep& sweep, const Line& line, int face, bool& served)
      : sweep(sweep), line(line), face(face), served_(served) {
    if (sweep.lines.reach == nullptr) return;
    for (int lane = 0; lane < kWidth; ++lane) {
      const Reach reach = sweep.lines.reach[face_index() + lane];
      reach_ = {std::min(reach_.below, reach.below), std::min(reach_.above, reach.above)};
    }
    served_ &= reach_.below >= 1 && reach_.above >= 2;
  }

  ISOBIT_INLINE std::int64_t face_index() const { return line.faces + offset_of(face); }
  ISOBIT_INLINE std::int64_t cell_index() const { return line.cells + offset_of(face); }
  ISOBIT_INLINE InnerSite neighbour(int axis, int side) const {
    if (kWidth > 1 && axis == 0 && (line.start[0] == 0 || line.start[0] + kWidth == sweep.lines.cells.x)) {
      served_ = false;
      return *this;
    }
    return {sweep, beside(sweep.lines, line, axis, side), face, served_};
  }

  ISOBIT_INLINE Real speed() const {
    return blended<Real, 1>(sweep.speed, [this](const double* speeds) ISOBIT_INLINED {
      return Window<Real, 1>{{load<Real>(speeds + face_index())}};
    })[0];
  }

  template <int kCount>
  ISOBIT_INLINE Window<Real, kCount> speeds(Real shift, int offset) const {
    const std::int64_t first = locate(shift, offset, kCount);
    return blended<Real, kCount>(sweep.speed, [&](const double* speeds) ISOBIT_INLINED {
      return window<kCount>(speeds + line.faces + first, shift);
    });
  }

  template <int kCount>
  ISOBIT_INLINE Window<Real, kCount> cells(const double* field, Real shift, int offset) const {
    const std::int64_t first = locate(shift, offset, kCount);
    return window<kCount>(field + line.cells + first, shift);
  }

  ISOBIT_INLINE static constexpr bool is_buried() { return false; }
  ISOBIT_INLINE bool serves() const { return served_; }
  template <class Condition>
  ISOBIT_INLINE void require(Condition holds) const {
    served_ &= all(holds);
  }

  const Sweep& sweep;
  const Line line;
  const int face;

 private:
  ISOBIT_INLINE std::int64_t offset_of(int items) const {
    return kAlongX ? items : std::int64_t{items} * sweep.lines.stride;
  }

  ISOBIT_INLINE static double least_of(Real shift) {
    if constexpr (kWidth == 1) {
      return shift;
    } else {
      return lesser(shift[0], shift[kWidth - 1]);
    }
  }

  // The offset in the line of a window's first item. It is always safe to read, which saves a branch.
  ISOBIT_INLINE std::int64_t locate(Real shift, int offset, int count) const {
    const double least = least_of(shift);
    const int span = kWidth == 1 ? count : count + 1;
    const unsigned items = static_cast<unsigned>(whole_number(least)) + offset;
    const unsigned last_start = sweep.lines.count - span - (kAlongX ? kWidth - 1 : 0);
    const unsigned start = std::min(face + items, last_start);
    served_ &= start == face + items;
    if constexpr (kWidth > 1) served_ &= all((shift == least) | (shift == least + 1));
    if (sweep.lines.reach != nullptr) {
      served_ &= static_cast<int>(items) >= -reach_.below && static_cast<int>(items) <= reach_.above - span;
    }
    return offset_of(static_cast<int>(start));
  }

  template <int kCount>
  ISOBIT_INLINE Window<Real, kCount> window(const double* items, Real shift) const {
    Window<Real, kCount> result;
    ISOBIT_UNROLLED
    for (int n = 0; n < kCount; ++n) {
      result[n] = load<Real>(items + offset_of(n));
      if constexpr (kWidth > 1) {
        const Real next = load<Real>(items + offset_of(n + 1));
        result[n] = shift == least_of(shift) ? result[n] : next;
      }
    }
    return result;
  }

  Reach reach_{Reach::kEndless, Reach::kEndless};  // that every lane has
  bool& served_;
};

}  // namespace isobit::advection
