#pragma once

#include "isobit/advection/remap/entry.hpp"
#include "isobit/advection/remap/pieces.hpp"

namespace isobit::advection {

/// A sweep of the density, of order `kOrder`. A schedule finds the `cut` of each face, and then calls
/// `update_at` for each cell with the cuts of its faces and of the face before.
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
      if (is_cut_outside(site, place.shift)) return cut_outside(site, displacement);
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

  template <class AnySite, class Real>
  ISOBIT_INLINE Cut<Real> cut_outside(const AnySite& site, Real displacement) const {
    const Entry<Real> entry = entry_at(site, sweep.traffic, displacement);
    return {entry.shift, entry.below, displacement, entry.mass,
            site.template cells<1>(sweep.mass, entry.inner_shift(), 0)[0]};
  }

  /// Whether the cell does not fold.
  template <class AnySite, class Real>
  ISOBIT_INLINE bool is_whole(const AnySite& /*site*/, const Cut<Real>& lower, const Cut<Real>& upper) const {
    if constexpr (AnySite::kMeetsEnds) {
      if (!(std::fabs(lower.displacement) < kFarthest)) return false;
    }
    // At more than half a cell apart, no three faces come from one cell.
    const Real growth = lower.displacement - upper.displacement;
    return all(growth > -0.49 && growth < 2);
  }

  /// Keeps what tracers need of a face.
  ISOBIT_INLINE void keep(std::int64_t face, const Cut<double>& cut) const {
    sweep.displacements[face] = cut.displacement;
    sweep.masses_below[face] = cut.below;
  }

  template <class AnySite, class Real>
  ISOBIT_INLINE Real new_value(const AnySite& site, const Cut<Real>& before, Cut<Real> lower,
                               Cut<Real> upper) const {
    if (sweep.non_negative) {
      upper.below = in_order(lower, upper);
      if (site.has_face_before()) lower.below = in_order(before, lower);
    }
    const auto mass_of = [this](std::int64_t index) { return sweep.mass[index]; };
    Real mass = sum_of_pieces(site, lower, upper, mass_of);
    if (sweep.non_negative) mass = greater(Real{}, mass);  // pieces of an inflow can round to just below
    if constexpr (AnySite::kMeetsEnds) note_exchange(site, lower, upper, sweep.traffic, mass_of);
    return mass;
  }

  ISOBIT_INLINE double* results() const { return sweep.new_mass; }

 private:
  template <class Real>
  ISOBIT_INLINE static Real in_order(const Cut<Real>& lower, const Cut<Real>& upper) {
    return share_cell(lower, upper) ? greater(lower.below, upper.below) : upper.below;
  }
};

}  // namespace isobit::advection
