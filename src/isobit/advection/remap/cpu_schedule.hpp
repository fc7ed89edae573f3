#pragma once

#include <atomic>
#include <bit>

#include "isobit/advection/remap/inner_site.hpp"
#include "isobit/compute/tasks.hpp"

namespace isobit::advection {

/// A task's work on rows that are neighbours in memory. It takes kLanes sites at a time wherever it can.
template <class Remap>
class RowRemap {
 public:
  static constexpr int kWidth = 512;

  /// The cuts of a row of faces, member by member.
  class Cuts {
   public:
    template <class Real>
    ISOBIT_INLINE typename Remap::template Cut<Real> get(int n) const {
      Window<Real, kMembers> members;
      ISOBIT_UNROLLED
      for (int member = 0; member < kMembers; ++member) members[member] = load<Real>(values_[member] + n);
      return std::bit_cast<typename Remap::template Cut<Real>>(members);
    }
    template <class Real>
    ISOBIT_INLINE void set(int n, const typename Remap::template Cut<Real>& cut) {
      auto members = std::bit_cast<Window<Real, kMembers>>(cut);
      ISOBIT_UNROLLED
      for (int member = 0; member < kMembers; ++member) store(values_[member] + n, members[member]);
    }

   private:
    static constexpr int kMembers = sizeof(typename Remap::template Cut<double>) / sizeof(double);
    alignas(Lanes) double values_[kMembers][kWidth + 2 * kLanes];
  };

  explicit RowRemap(const Remap& remap) : remap_(remap) {}

  /// Cells from `first` of row (j, k), along x. Returns false if one folds.
  bool along_row(int first, int count, int j, int k) {
    const Line line(remap_.sweep.lines, 0, j, k);
    cut_row<true>(line, first - 1, count + 2, rows_[0]);
    return update_row<true>(line, first, count, rows_[0], rows_[0], rows_[0]);
  }

  /// The cells from `first` to `last` of `count` lines across x, of which `line` is the first.
  bool across_rows(const Line& line, int count, int first, int last) {
    const auto row = [&](int face) -> Cuts& { return rows_[(face + 1) % 3]; };
    bool whole = true;
    for (int face = first - 1; face <= last; ++face) {
      cut_row<false>(line, face, count, row(face));
      if (face > first)
        whole &= update_row<false>(line, face - 1, count, row(face - 2), row(face - 1), row(face));
    }
    return whole;
  }

 private:
  template <bool kAlongX>
  ISOBIT_INLINE static Line line_at(Line line, int n) {
    if (kAlongX) return line;
    line.start[0] += n;
    line.cells += n;
    line.faces += n;
    return line;
  }

  // Calls `many(n, site, served)` for lanes from item n, and `one(n)` for each item that this does not serve.
  template <bool kAlongX, class Many, class One>
  ISOBIT_INLINE void walk(const Line& line, int face, int count, const Many& many, const One& one) const {
    const int last_face =
        remap_.sweep.lines.count < Remap::kWindow + kLanes ? 0 : remap_.sweep.lines.count - 2;
    const int first = kAlongX ? std::max(0, margin_of(Remap::kWindow) - 1 - face) : 0;
    const int end =
        kAlongX ? std::min(count, last_face + 1 - face) : (face >= 1 && face <= last_face ? count : 0);
    int n = 0;
    for (; n < std::min(first, count); ++n) one(n);
    for (; n + kLanes <= end; n += kLanes) {
      bool served = true;
      many(n,
           InnerSite<Lanes, kAlongX>(remap_.sweep, line_at<kAlongX>(line, n), kAlongX ? face + n : face,
                                     served),
           served);
      if (served) [[likely]] {
        continue;
      }
      for (int lane = 0; lane < kLanes; ++lane) one(n + lane);
    }
    for (; n < count; ++n) one(n);
  }

  template <bool kAlongX>
  void cut_row(const Line& line, int face, int count, Cuts& cuts) const {
    walk<kAlongX>(
        line, face, count,
        [&](int n, const InnerSite<Lanes, kAlongX>& site, bool&)
            ISOBIT_INLINED { cuts.template set<Lanes>(n, remap_.cut(site)); },
        [&](int n) { cut_one(line_at<kAlongX>(line, n), kAlongX ? face + n : face, n, cuts); });
  }

  template <bool kAlongX>
  bool update_row(const Line& line, int cell, int count, const Cuts& before, const Cuts& lower,
                  const Cuts& upper) const {
    constexpr int kStep = kAlongX ? 1 : 0;
    bool whole = true;
    walk<kAlongX>(
        line, cell, count,
        [&](int n, const InnerSite<Lanes, kAlongX>& site, bool& served) ISOBIT_INLINED {
          if (!served) return;
          if (!remap_.update(site, before.template get<Lanes>(n), lower.template get<Lanes>(n + kStep),
                             upper.template get<Lanes>(n + 2 * kStep))) {
            whole = false;
          }
        },
        [&](int n) {
          whole &= update_one(line_at<kAlongX>(line, n), cell + kStep * n, n, kStep, before, lower, upper);
        });
    return whole;
  }

  ISOBIT_OUT_OF_LINE void cut_one(const Line& line, int face, int n, Cuts& cuts) const {
    cuts.template set<double>(n, remap_.cut(Site(remap_.sweep, line, face)));
  }

  ISOBIT_OUT_OF_LINE bool update_one(const Line& line, int cell, int n, int step, const Cuts& before,
                                     const Cuts& lower, const Cuts& upper) const {
    return remap_.update(Site(remap_.sweep, line, cell), before.template get<double>(n),
                         lower.template get<double>(n + step), upper.template get<double>(n + 2 * step));
  }

  const Remap remap_;
  Cuts rows_[3];
};

/// Sets `folded` if an update fails.
template <class Remap>
void remap_on_cpu(const Device& device, const Remap& remap, int* folded) {
  constexpr int kWidth = RowRemap<Remap>::kWidth;
  const Lines& lines = remap.sweep.lines;
  const Extent& cells = lines.cells;
  // A task is a strip of rows: any rows for a sweep along x, and otherwise rows that follow its axis.
  const int rows = lines.axis == 0 ? cells.y : lines.count;
  const int layers = lines.axis == 2 ? cells.y : cells.z;
  const std::int64_t columns = pieces(cells.x, kWidth);
  const int height = std::clamp<std::int64_t>(columns * rows * layers / (4 * device.threads()), 16, 128);
  const std::int64_t strips = pieces(rows, height);
  constexpr std::int64_t kCellsWorthThreads = 4096;
  for_each_task(cells.size() < kCellsWorthThreads ? Device::cpu() : device, columns * strips * layers,
                [&](std::int64_t task, int /*worker*/) {
                  const int first = static_cast<int>(task % columns) * kWidth;
                  const int count = std::min(kWidth, cells.x - first);
                  const int row = static_cast<int>(task / columns % strips) * height;
                  const int last_row = std::min(rows, row + height);
                  const int layer = static_cast<int>(task / columns / strips);
                  RowRemap<Remap> work(remap);
                  bool whole = true;
                  if (lines.axis == 0) {
                    for (int j = row; j < last_row; ++j) whole &= work.along_row(first, count, j, layer);
                  } else {
                    const Line line(lines, first, lines.axis == 2 ? layer : 0, lines.axis == 2 ? 0 : layer);
                    whole = work.across_rows(line, count, row, last_row);
                  }
                  if (!whole) std::atomic_ref(*folded).store(1, std::memory_order_relaxed);
                });
}

}  // namespace isobit::advection
