#pragma once

#include <atomic>
#include <bit>

#include "isobit/advection/remap/inner_site.hpp"
#include "isobit/advection/remap/trace.hpp"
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

  // Calls `visit(remap, n, site)` for the `count` sites from `face`: for lanes of them where an InnerSite
  // serves.
  template <bool kAlongX, class Visit>
  ISOBIT_OUT_OF_LINE void walk(const Line& line, int face, int count, const Visit& visit) const {
    const auto one_by_one = [&](int first, int end) __attribute__((noinline)) {
      for (int n = first; n < end; ++n)
        visit(remap_, n, Site(remap_.sweep, line_at<kAlongX>(line, n), kAlongX ? face + n : face));
    };
    const int last_face =
        remap_.sweep.lines.count < Remap::kWindow + kLanes ? 0 : remap_.sweep.lines.count - 2;
    const int end =
        kAlongX ? std::min(count, last_face + 1 - face) : (face >= 1 && face <= last_face ? count : 0);
    int n = kAlongX ? std::clamp(margin_of(Remap::kWindow) - 1 - face, 0, count) : 0;
    one_by_one(0, n);
    // Copies, which the compiler knows that no store can change.
    const Remap remap = remap_;
    const Line first = line;
    const Visit visit_lanes = visit;
    for (; n + kLanes <= end; n += kLanes) {
      bool served = true;
      visit_lanes(remap, n,
                  InnerSite<Lanes, kAlongX>(remap.sweep, line_at<kAlongX>(first, n),
                                            kAlongX ? face + n : face, served));
      if (!served) [[unlikely]] {
        one_by_one(n, n + kLanes);
      }
    }
    one_by_one(n, count);
  }

  // Each stage waits on the one before, so the processor overlaps far more of a walk that holds only one.
  template <bool kAlongX>
  void cut_row(const Line& line, int face, int count, Cuts& cuts) {
    if constexpr (Remap::kTraces) {
      walk<kAlongX>(line, face, count, [this](const Remap&, int n, const auto& site) ISOBIT_INLINED {
        store(probes_ + n, probe_at(site));
      });
      walk<kAlongX>(
          line, face, count, [this]<class AnySite>(const Remap&, int n, const AnySite& site) ISOBIT_INLINED {
            store(displacements_ + n, displacement_at(site, load<typename AnySite::Real>(probes_ + n)));
          });
    }
    walk<kAlongX>(line, face, count,
                  [&]<class AnySite>(const Remap& remap, int n, const AnySite& site) ISOBIT_INLINED {
                    using Real = typename AnySite::Real;
                    if constexpr (Remap::kTraces) {
                      cuts.template set<Real>(n, remap.cut(site, load<Real>(displacements_ + n)));
                    } else {
                      cuts.template set<Real>(n, remap.cut(site));
                    }
                  });
  }

  template <bool kAlongX>
  bool update_row(const Line& line, int cell, int count, const Cuts& before, const Cuts& lower,
                  const Cuts& upper) const {
    constexpr int kStep = kAlongX ? 1 : 0;
    bool whole = true;
    walk<kAlongX>(line, cell, count,
                  [&]<class AnySite>(const Remap& remap, int n, const AnySite& site) ISOBIT_INLINED {
                    using Real = typename AnySite::Real;
                    if constexpr (!AnySite::kMeetsEnds) {
                      if (!site.serves()) return;
                    }
                    if (!remap.update(site, before.template get<Real>(n), lower.template get<Real>(n + kStep),
                                      upper.template get<Real>(n + 2 * kStep))) {
                      whole = false;
                    }
                  });
    return whole;
  }

  const Remap remap_;
  alignas(Lanes) double probes_[kWidth + kLanes];
  alignas(Lanes) double displacements_[kWidth + kLanes];
  Cuts rows_[3];
};

/// Sets `folded` if an update fails.
template <class Remap>
void remap_on_cpu(const Device& device, const Remap& remap, int* folded) {
  constexpr int kWidth = RowRemap<Remap>::kWidth;
  const Lines& lines = remap.sweep.lines;
  const Extent& cells = lines.cells;
  // A task is a strip of rows: any rows for a sweep along x, and otherwise rows that follow its axis.
  const int rows = lines.axis == 0 ? cells.y : lines.count - lines.skipped[0] - lines.skipped[1];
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
                    whole =
                        work.across_rows(line, count, lines.skipped[0] + row, lines.skipped[0] + last_row);
                  }
                  if (!whole) std::atomic_ref(*folded).store(1, std::memory_order_relaxed);
                });
}

}  // namespace isobit::advection
