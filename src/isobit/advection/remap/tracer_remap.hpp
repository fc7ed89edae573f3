#pragma once

#include "isobit/advection/remap/pieces.hpp"
#include "isobit/advection/remap/trace.hpp"

namespace isobit::advection {

/// Moves a mixing ratio with a sweep of the density, in the manner of DensityRemap. The tracer's mass is cut
/// where the density was, and limited so that the ratio in each piece stays within that of the cells around.
template <int kOrder>
struct TracerRemap {
  static constexpr int kWindow = kOrder;

  template <class Real>
  struct Cut {
    Real shift;
    Real below;
    Real carrier;  ///< the density's mass below
    Real low;
    Real high;
    Real mass;
    Real next;
  };
  static constexpr int kReadBefore = 3;
  static constexpr int kReadAbove = 5;

  Sweep sweep;
  Ride ride;

  template <class AnySite, class Real = typename AnySite::Real>
  ISOBIT_INLINE Cut<Real> cut(const AnySite& site) const {
    if constexpr (AnySite::kMeetsEnds) {
      if (site.first == site.last) return {};
    }
    const Real displacement = load<Real>(sweep.displacements + site.face_index());
    const Real carrier = load<Real>(sweep.masses_below + site.face_index());
    Place<Real> place = place_of(-displacement);
    if constexpr (AnySite::kMeetsEnds) {
      if (is_cut_outside(site, place.shift)) {
        const Entry entry = entry_of(sweep, ride.traffic, site.line, site.face, displacement);
        return {entry.shift,
                entry.below,
                carrier,
                ride.low,
                ride.high,
                entry.mass,
                masses<1>(site, entry.shift, 1)[0]};
      }
    }
    constexpr int kMiddle = kOrder / 2;
    Window<Real, kOrder> ratios = site.template cells<kOrder>(ride.ratio, place.shift, -kMiddle);
    Window<Real, kOrder> cells = site.template cells<kOrder>(sweep.mass, place.shift, -kMiddle);
    const Real above = cells[kMiddle] - carrier;
    ISOBIT_UNROLLED
    for (int n = 0; n < kOrder; ++n) cells[n] *= ratios[n];
    Cut<Real> cut{place.shift,       integral_below(cells, place.share), carrier, {}, {}, cells[kMiddle],
                  cells[kMiddle + 1]};
    if (sweep.transverse) {
      cut.below += transverse_term(site, displacement, [this](const AnySite& beside, Real shift) {
        return masses<2>(beside, shift, 0);
      });
    }
    set_bounds(cut, &ratios[kMiddle]);
    cut.below = clamped(cut.below, cut.mass - cut.high * above, cut.mass - cut.low * above);
    cut.below = clamped(cut.below, cut.low * carrier, cut.high * carrier);
    return cut;
  }

  template <class AnySite, class Real>
  ISOBIT_INLINE bool update(const AnySite& site, const Cut<Real>& before, Cut<Real> lower,
                            Cut<Real> upper) const {
    bool has_before = true;
    if constexpr (AnySite::kMeetsEnds) {
      if (site.face == site.last) {  // not fluid
        store<Real>(ride.new_ratio + site.cell_index(), ride.low);
        return true;
      }
      has_before = site.face != site.first;
    }
    upper.below = in_order(lower, upper, lower);
    if (has_before) lower.below = in_order(before, lower, lower);
    Real low = lesser(lower.low, upper.low);
    Real high = greater(lower.high, upper.high);
    const auto mass_of = [&](std::int64_t index) {
      low = lesser(low, splat<Real>(ride.ratio[index]));
      high = greater(high, splat<Real>(ride.ratio[index]));
      return sweep.mass[index] * ride.ratio[index];
    };
    const Real mass = sum_of_pieces(site, lower, upper, mass_of);
    const Real carrier = load<Real>(sweep.new_mass + site.cell_index());
    // The pieces are within these bounds already, but for rounding.
    const Real ratio = carrier > 0 ? mass / carrier : load<Real>(ride.ratio + site.cell_index());
    store<Real>(ride.new_ratio + site.cell_index(), clamped(ratio, low, high));
    if constexpr (AnySite::kMeetsEnds) note_exchange(site, lower, upper, ride.traffic, mass_of);
    return true;
  }

 private:
  template <int kCount, class AnySite, class Real>
  ISOBIT_INLINE Window<Real, kCount> masses(const AnySite& site, Real shift, int offset) const {
    Window<Real, kCount> cells = site.template cells<kCount>(sweep.mass, shift, offset);
    Window<Real, kCount> ratios = site.template cells<kCount>(ride.ratio, shift, offset);
    for (int n = 0; n < kCount; ++n) cells[n] *= ratios[n];
    return cells;
  }

  // The range of three cells, widened where all three bend one way, as at a smooth peak but not at a jump.
  template <class Real>
  ISOBIT_INLINE void set_bounds(Cut<Real>& cut, const Real* ratio) const {
    const auto bend = [&](int n) { return (ratio[n + 1] - ratio[n]) - (ratio[n] - ratio[n - 1]); };
    const Real trough = greater(lesser(lesser(bend(-1), bend(0)), bend(1)), Real{});
    const Real crest = lesser(greater(greater(bend(-1), bend(0)), bend(1)), Real{});
    cut.low = greater(lesser(lesser(ratio[-1], ratio[0]), ratio[1]) - trough, splat<Real>(ride.low));
    cut.high = lesser(greater(greater(ratio[-1], ratio[0]), ratio[1]) - crest, splat<Real>(ride.high));
  }

  // The piece between two cuts of one cell must keep that cell's bounds too.
  template <class Real>
  ISOBIT_INLINE static Real in_order(const Cut<Real>& lower, const Cut<Real>& upper,
                                     const Cut<Real>& bounds) {
    const Real carrier = greater(upper.carrier - lower.carrier, Real{});
    const Real below = clamped(upper.below, fused(bounds.low, carrier, lower.below),
                               fused(bounds.high, carrier, lower.below));
    return share_cell(lower, upper) ? below : upper.below;
  }
};

}  // namespace isobit::advection
