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
    return remap.cut(site, site.sweep.displacements[site.face_index()]);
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
    if (!lines.has_neighbours(axis)) continue;
    Real lean{};
    Real rise{};
    for (int side = -1; side <= 1; side += 2) {
      const AnySite neighbour = site.neighbour(axis, side);
      Window<Real, 2> values = pair(neighbour, place.shift);
      lean = -neighbour.speed() - lean;
      rise = fused(place.share, values[1] - values[0], values[0]) - rise;
    }
    sum += lean * rise * site.weight_across(axis);
  }
  return sum;
}

}  // namespace isobit::advection
