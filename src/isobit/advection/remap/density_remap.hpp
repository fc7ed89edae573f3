#pragma once

#include "isobit/advection/remap/pieces.hpp"
#include "isobit/advection/remap/trace.hpp"

namespace isobit::advection {

/// A sweep of the density, of order `kOrder`. A schedule finds the `cut` of each face, and then calls
/// `update` for each cell with the cuts of its faces and of the face before.
template <int kOrder>
struct DensityRemap {
  static constexpr int kWindow = kOrder;
  static constexpr bool kTraces = true;

  template <class Real>
  struct Cut {
    Real shift;
    Real below;
    Real displacement;
    Real mass;
    Real next;
  };
  /// How many of a cut's first members an InnerSite's update reads of the face before, and of the upper face.
  static constexpr int kReadBefore = 2;
  static constexpr int kReadAbove = 3;

  Sweep sweep;

  template <class AnySite, class Real>
  ISOBIT_INLINE Cut<Real> cut(const AnySite& site, Real displacement) const {
    if (site.is_buried()) return Cut<Real>{};

    Place<Real> place = place_of(-displacement);
    if constexpr (AnySite::kMeetsEnds) {
      if (is_cut_outside(site, place.shift)) {
        const Entry entry = entry_of(sweep, sweep.traffic, site.line, site.face, displacement);
        return {entry.shift, entry.below, displacement, entry.mass,
                site.template cells<1>(sweep.mass, entry.shift, 1)[0]};
      }
    }
    Window<Real, kOrder> cells = site.template cells<kOrder>(sweep.mass, place.shift, -kOrder / 2);
    Real below = integral_below(cells, place.share);
    if (sweep.transverse) {
      below += transverse_term(site, displacement, [this](const AnySite& beside, Real shift) {
        return beside.template cells<2>(sweep.mass, shift, 0);
      });
    }
    // Only a piece that would be negative is changed, so a peak is never clipped.
    if (sweep.non_negative) below = clamped(below, Real{}, cells[kOrder / 2]);
    return {place.shift, below, displacement, cells[kOrder / 2], cells[kOrder / 2 + 1]};
  }

  /// Returns false if the cell folds. The sweep is then void.
  template <class AnySite, class Real>
  ISOBIT_INLINE bool update(const AnySite& site, const Cut<Real>& before, Cut<Real> lower,
                            Cut<Real> upper) const {
    bool has_before = true;
    if constexpr (AnySite::kMeetsEnds) {
      if (site.face == site.last) {
        blank(site.cell_index());
        return true;
      }
      if (!(std::fabs(lower.displacement) < kFarthest)) return false;
      has_before = site.face != site.first;
    }
    // At more than half a cell apart, no three faces come from one cell.
    const Real growth = lower.displacement - upper.displacement;
    if (!all(growth > -0.49 && growth < 2)) return false;
    if (sweep.displacements != nullptr) {
      store<Real>(sweep.displacements + site.face_index(), lower.displacement);
      store<Real>(sweep.masses_below + site.face_index(), lower.below);
      if constexpr (AnySite::kMeetsEnds) keep_last(site, upper);
    }
    if (sweep.non_negative) {
      upper.below = in_order(lower, upper);
      if (has_before) lower.below = in_order(before, lower);
    }
    const auto mass_of = [this](std::int64_t index) { return sweep.mass[index]; };
    Real mass = sum_of_pieces(site, lower, upper, mass_of);
    if (sweep.non_negative) mass = greater(Real{}, mass);  // pieces of an inflow can round to just below
    if constexpr (AnySite::kMeetsEnds) note_exchange(site, lower, upper, sweep.traffic, mass_of);
    store<Real>(sweep.new_mass + site.cell_index(), mass);
    return true;
  }

  /// Stands for `update` in a cell that is not fluid.
  ISOBIT_INLINE void blank(std::int64_t cell) const { sweep.new_mass[cell] = 0; }

 private:
  template <class Real>
  ISOBIT_INLINE static Real in_order(const Cut<Real>& lower, const Cut<Real>& upper) {
    return share_cell(lower, upper) ? greater(lower.below, upper.below) : upper.below;
  }

  // A segment's last face has no cell above it to do this.
  ISOBIT_INLINE void keep_last(const Site& site, const Cut<double>& upper) const {
    if (site.face + 1 != site.last) return;
    const std::int64_t index = Site(sweep, site.line, site.face + 1).face_index();
    sweep.displacements[index] = upper.displacement;
    sweep.masses_below[index] = upper.below;
  }
};

}  // namespace isobit::advection
