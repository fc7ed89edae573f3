#pragma once

#include "isobit/advection/remap/entry.hpp"
#include "isobit/advection/remap/pieces.hpp"

namespace isobit::advection {

/// Moves a mixing ratio with a sweep of the density, in the manner of DensityRemap. The tracer's mass is cut
/// where the density was, and limited so that the ratio in each piece stays within that of the cells around.
///
/// Masses are excesses over what the cut cell's own ratio would give. A plateau then has no rounding error,
/// which its bound would clip on one side and so turn into a drift.
template <int kOrder>
struct TracerRemap {
  static constexpr int kWindow = kOrder;
  static constexpr bool kTraces = false;

  template <class Real>
  struct Cut {
    Real shift;
    Real below;
    Real carrier_below;
    Real ratio;
    Real low;  ///< bounds of a piece's ratio
    Real high;
    Real next;
    Real mass;  ///< 0 but for what enters at an end
    Real carrier;
  };
  static constexpr int kReadBefore = 3;
  static constexpr int kReadAbove = 6;

  Sweep sweep;
  Ride ride;

  template <class AnySite, class Real>
  ISOBIT_INLINE Cut<Real> cut(const AnySite& site, Real displacement) const {
    if (site.is_buried()) return Cut<Real>{};
    Place<Real> place = place_of(-displacement);
    if constexpr (AnySite::kMeetsEnds) {
      if (is_cut_outside(site, place.shift)) return cut_outside(site, displacement);
    }
    constexpr int kMiddle = kOrder / 2;
    Window<Real, kOrder> ratios = site.template cells<kOrder>(ride.ratio, place.shift, -kMiddle);
    Window<Real, kOrder> cells = site.template cells<kOrder>(sweep.mass, place.shift, -kMiddle);
    Cut<Real> cut{.shift = place.shift,
                  .carrier_below = load<Real>(sweep.masses_below + site.face_index()),
                  .ratio = ratios[kMiddle],
                  .carrier = cells[kMiddle]};
    cells = excesses(cells, ratios, cut.ratio);
    cut.below = integral_below(cells, place.share);
    cut.next = cells[kMiddle + 1];
    if (sweep.transverse) {
      cut.below += transverse_term(site, displacement, [&](const AnySite& beside, Real shift) ISOBIT_INLINED {
        return excesses(beside.template cells<2>(sweep.mass, shift, 0),
                        beside.template cells<2>(ride.ratio, shift, 0), cut.ratio);
      });
    }
    set_bounds(cut, &ratios[kMiddle]);
    const Real room_under = cut.ratio - cut.low;
    const Real room_over = cut.high - cut.ratio;
    const Real above = cut.carrier - cut.carrier_below;
    cut.below = clamped(cut.below, -lesser(room_under * cut.carrier_below, room_over * above),
                        lesser(room_over * cut.carrier_below, room_under * above));
    return cut;
  }

  /// What enters is measured against the ratio of the segment's cell at that end.
  template <class AnySite, class Real>
  ISOBIT_INLINE Cut<Real> cut_outside(const AnySite& site, Real displacement) const {
    const Entry<Real> carrier = entry_at(site, sweep.traffic, displacement);
    const Entry<Real> tracer = entry_at(site, ride.traffic, displacement);
    const Real ratio = site.template cells<1>(ride.ratio, carrier.inner_shift(), 0)[0];
    return {.shift = carrier.shift,
            .below = tracer.below - carrier.below * ratio,
            .carrier_below = carrier.below,
            .ratio = ratio,
            .low = carrier.mass > 0 ? splat<Real>(ride.low) : ratio,
            .high = carrier.mass > 0 ? splat<Real>(ride.high) : ratio,
            .next = Real{},
            .mass = tracer.mass - carrier.mass * ratio,
            .carrier = carrier.mass};
  }

  template <class AnySite, class Real>
  ISOBIT_INLINE Real new_value(const AnySite& site, const Cut<Real>& before, Cut<Real> lower,
                               Cut<Real> upper) const {
    put_in_order(lower, upper, lower);
    if (site.has_face_before()) put_in_order(before, lower, lower);
    if constexpr (AnySite::kMeetsEnds) {
      note_exchange(site, in_full(lower), in_full(upper), ride.traffic,
                    [this](std::int64_t index) { return sweep.mass[index] * ride.ratio[index]; });
    }
    Real low = lesser(lower.low, upper.low);
    Real high = greater(lower.high, upper.high);
    upper.below = fused(upper.carrier_below, upper.ratio - lower.ratio, upper.below);
    const Real excess = sum_of_pieces(site, lower, upper, [&](std::int64_t index) {
      const Real ratio = splat<Real>(ride.ratio[index]);
      low = lesser(low, ratio);
      high = greater(high, ratio);
      return sweep.mass[index] * (ratio - lower.ratio);
    });
    const Real carrier = load<Real>(sweep.new_mass + site.cell_index());
    // The pieces are within these bounds already, but for rounding.
    const Real ratio = carrier > 0 ? lower.ratio + excess / carrier : lower.ratio;
    return clamped(ratio, low, high);
  }

  ISOBIT_INLINE double* results() const { return ride.new_ratio; }

 private:
  template <class Real, int kCount>
  ISOBIT_INLINE static Window<Real, kCount> excesses(Window<Real, kCount> masses, Window<Real, kCount> ratios,
                                                     Real ratio) {
    ISOBIT_UNROLLED
    for (int n = 0; n < kCount; ++n) masses[n] *= ratios[n] - ratio;
    return masses;
  }

  ISOBIT_INLINE static Cut<double> in_full(Cut<double> cut) {
    cut.below += cut.carrier_below * cut.ratio;
    cut.mass += cut.carrier * cut.ratio;
    return cut;
  }

  // The range of three cells, widened where all three bend one way, as at a smooth peak but not at a jump.
  template <class Real>
  ISOBIT_INLINE void set_bounds(Cut<Real>& cut, const Real* ratio) const {
    const auto bend = [&](int n)
                          ISOBIT_INLINED { return (ratio[n + 1] - ratio[n]) - (ratio[n] - ratio[n - 1]); };
    const Real trough = greater(Real{}, lesser(lesser(bend(-1), bend(0)), bend(1)));
    const Real crest = lesser(Real{}, greater(greater(bend(-1), bend(0)), bend(1)));
    cut.low = greater(lesser(lesser(ratio[-1], ratio[0]), ratio[1]) - trough, splat<Real>(ride.low));
    cut.high = lesser(greater(greater(ratio[-1], ratio[0]), ratio[1]) - crest, splat<Real>(ride.high));
  }

  // The piece between two cuts of one cell must keep that cell's bounds too.
  template <class Real>
  ISOBIT_INLINE static void put_in_order(const Cut<Real>& lower, Cut<Real>& upper, const Cut<Real>& cell) {
    const Real carrier_below = greater(lower.carrier_below, upper.carrier_below);
    const Real between = carrier_below - lower.carrier_below;
    const Real below = clamped(upper.below, fused(cell.low - cell.ratio, between, lower.below),
                               fused(cell.high - cell.ratio, between, lower.below));
    upper.below = share_cell(lower, upper) ? below : upper.below;
    upper.carrier_below = share_cell(lower, upper) ? carrier_below : upper.carrier_below;
  }
};

}  // namespace isobit::advection
