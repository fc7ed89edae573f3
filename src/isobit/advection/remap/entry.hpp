#pragma once

#include "isobit/advection/remap/trace.hpp"

// Faces that come from beyond an end of their segment.
namespace isobit::advection {

/// All that enters at an end during the sweep counts as one cell outside it. That cell is empty if the end is
/// closed or nothing flows in.
template <class Real>
struct Entry {
  Real shift;  ///< of that cell
  Real mass;
  Real below;

  /// The shift of the segment's cell at that end.
  ISOBIT_INLINE Real inner_shift() const { return shift < 0 ? shift + 1 : shift - 1; }
};

/// Whether a face is cut outside its segment: it comes from there, or it is a closed end.
template <class AnySite, class Real>
ISOBIT_INLINE auto is_cut_outside(const AnySite& site, Real shift) {
  return site.is_outside(shift) || site.is_closed_end(0) || site.is_closed_end(1);
}

template <class AnySite, class Real>
ISOBIT_INLINE Entry<Real> empty_entry(const AnySite& site, Real displacement) {
  const auto is_lower =
      site.is_closed_end(0) || (!site.is_closed_end(1) && -displacement < (site.room(1) - site.room(0)) / 2);
  return {is_lower ? -site.room(0) - 1 : site.room(1), Real{}, Real{}};
}

ISOBIT_OUT_OF_LINE Entry<double> entry_of(const Sweep& sweep, const Traffic& traffic, Line line, int face,
                                          double displacement) {
  const Site site(sweep, line, face);
  const Entry<double> nothing = empty_entry(site, displacement);
  const int side = nothing.shift < 0 ? 0 : 1;
  const int end_face = side == 0 ? site.first : site.last;
  const bool at_grid = site.ends_with_grid(side);
  if (!site.is_open(side) || (at_grid && traffic.ends[side] == nullptr)) return nothing;

  const Site end(sweep, line, sweep.lines.wraps ? wrapped(end_face, sweep.lines.count) : end_face);
  const double inward = side == 0 ? 1 : -1;
  const Window<double, 2> speeds = end.speeds<2>(0, -side);
  const double speed = inward * speeds[side];
  if (!(speed > 0)) return nothing;
  // The time to cover a depth outside, where the speed goes on linearly.
  const auto time_for = [&](double depth) { return depth / (speed - depth * (speeds[1] - speeds[0]) / 2); };
  const double time = time_for(inward * (displacement - (face - end_face)));
  const double share =
      lesser(greater(time / time_for(inward * displacement_at(end, probe_at(end))), 0.0), 1.0);

  const Profile profile = at_grid ? traffic.ends[side][site.line_index()] : traffic.masked;
  const double* areas = sweep.lines.areas;
  const double volume =
      areas == nullptr ? speed : speed * areas[sweep.lines.axis == 1 ? 2 * end_face : 2 * line.start[1] + 1];
  const double mass = volume * profile.until(1);
  const double ahead = volume * profile.until(share);
  return {nothing.shift, mass, side == 0 ? mass - ahead : ahead};
}

/// Only a Site lets anything in.
template <class AnySite, class Real>
ISOBIT_INLINE Entry<Real> entry_at(const AnySite& site, const Traffic& traffic, Real displacement) {
  if constexpr (AnySite::kMeetsEnds) {
    return entry_of(site.sweep, traffic, site.line, site.face, displacement);
  } else {
    return empty_entry(site, displacement);
  }
}

}  // namespace isobit::advection
