#pragma once

#include "isobit/advection/remap/site.hpp"

// Where a face comes from, and how much of a field lies below that point. All lengths are in cells.
namespace isobit::advection {

/// A point as a cell, by its shift from a face, and the share of that cell below the point.
template <class Real>
struct Place {
  Real shift;
  Real share;
};

template <class Real>
ISOBIT_INLINE Place<Real> place_of(Real offset) {
  const Real shift = rounded_down(offset);
  return {shift, offset - shift};
}

/// The integral over the first `share` of the middle cell, of the polynomial that has the cells' means.
/// This is Gauss's forward formula for their running sum; it is exact at both ends of the cell.
template <class Real, int kCount>
ISOBIT_INLINE Real integral_below(Window<Real, kCount> cells, Real share) {
  constexpr int kMiddle = kCount / 2;
  Window<Real, kCount> differences;
  differences[0] = cells[kMiddle];
  ISOBIT_UNROLLED
  for (int level = 1; level < kCount; ++level) {
    ISOBIT_UNROLLED
    for (int n = 0; n < kCount - level; ++n) cells[n] = cells[n + 1] - cells[n];
    differences[level] = cells[kMiddle - (level + 1) / 2];
  }
  Real sum = differences[kCount - 1];
  ISOBIT_UNROLLED
  for (int level = kCount - 1; level > 0; --level) {
    const int node = level % 2 == 1 ? (level + 1) / 2 : -(level / 2);
    const double scale = 1.0 / (level + 1);
    sum = fused(sum, fused(share, splat<Real>(scale), splat<Real>(-node * scale)), differences[level - 1]);
  }
  return share * sum;
}

/// The second stage of Heun's third-order rule. It has no weight in the result, so linear interpolation does.
template <class AnySite, class Real = typename AnySite::Real>
ISOBIT_INLINE Real probe_at(const AnySite& site) {
  if (site.is_buried()) return Real{};
  Place<Real> place = place_of(site.speed() * (-1.0 / 3));
  Window<Real, 2> pair = site.template speeds<2>(place.shift, 0);
  return fused(place.share, pair[1] - pair[0], pair[0]) * (-2.0 / 3);
}

/// How far the material that arrives at the face has come.
template <class AnySite, class Real>
ISOBIT_INLINE Real displacement_at(const AnySite& site, Real probe) {
  if (site.is_buried()) return Real{};
  const Real first = site.speed();
  Place<Real> place = place_of(probe);
  Window<Real, 4> near = site.template speeds<4>(place.shift, -1);
  const Real third =
      near[1] +
      integral_below(Window<Real, 3>{{near[1] - near[0], near[2] - near[1], near[3] - near[2]}}, place.share);
  return fused(splat<Real>(0.75), third - first, first);
}

/// All the stages of a face's cut at once.
template <class Remap, class AnySite>
ISOBIT_INLINE auto cut_at(const Remap& remap, const AnySite& site) {
  if constexpr (Remap::kTraces) {
    return remap.cut(site, displacement_at(site, probe_at(site)));
  } else {
    return remap.cut(site);
  }
}

/// A face is traced to a surface that leans with the shear, so where a field varies across the line, more or
/// less of it lies below. This is that change; without it the error is of second order in the cell's width.
/// `pair(site, shift)` gives the field in two cells.
template <class AnySite, class Real, class Pair>
ISOBIT_INLINE Real transverse_term(const AnySite& site, Real displacement, const Pair& pair) {
  const Lines& lines = site.sweep.lines;
  Place<Real> place = place_of(-0.5 - displacement);
  Real sum{};
  ISOBIT_UNROLLED
  for (int axis = 0; axis < 3; ++axis) {
    const int count = flow::size_along(lines.cells, axis);
    if (axis == lines.axis || count == 1) continue;
    const bool one_sided = !lines.periodic[axis] && (lines.is_last(axis, site.line.start[axis], 0) ||
                                                     lines.is_last(axis, site.line.start[axis], 1));
    Real lean{};
    Real rise{};
    for (int side = -1; side <= 1; side += 2) {
      const AnySite neighbour = site.neighbour(axis, side);
      Window<Real, 2> values = pair(neighbour, place.shift);
      lean = -neighbour.speed() - lean;
      rise = fused(place.share, values[1] - values[0], values[0]) - rise;
    }
    sum += lean * rise * (one_sided ? 1.0 / 12 : 1.0 / 48);
  }
  return sum;
}

/// A face that comes from beyond an end of its segment. All that enters there during the sweep counts as one
/// cell outside that end; it is empty if the end is closed or nothing flows in.
struct Entry {
  double shift;  ///< of that cell
  double mass;
  double below;
};

/// Whether a face is cut outside its segment: it comes from there, or it is a closed end.
ISOBIT_INLINE bool is_cut_outside(const Site& site, double shift) {
  return site.is_outside(shift) || (site.is_end() && !site.is_open(site.face == site.first ? 0 : 1));
}

ISOBIT_OUT_OF_LINE Entry entry_of(const Sweep& sweep, const Traffic& traffic, Line line, int face,
                                  double displacement) {
  const Site site(sweep, line, face);
  int side = face - displacement < (site.first + site.last) / 2.0 ? 0 : 1;
  if (site.is_end() && !site.is_open(face == site.first ? 0 : 1)) side = face == site.first ? 0 : 1;
  const int end_face = side == 0 ? site.first : site.last;
  const Entry nothing{static_cast<double>(end_face - face - (side == 0 ? 1 : 0)), 0, 0};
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

}  // namespace isobit::advection
