#pragma once

#include "isobit/advection/remap/site.hpp"

// A new cell is the sum of the pieces of old cells between the cuts of its two faces. A cut has the `shift`
// of the old cell from its face, that cell's `mass`, the part `below` the cut, and the `next` cell's mass.
namespace isobit::advection {

/// Whether the cuts of two neighbouring faces fall into one cell.
template <class Cut>
ISOBIT_INLINE auto share_cell(const Cut& lower, const Cut& upper) {
  return lower.shift > upper.shift;
}

/// `mass_of(index)` is that of a whole cell.
template <class AnySite, class Cut, class MassOf, class Real = typename AnySite::Real>
ISOBIT_INLINE Real sum_of_pieces(const AnySite& site, const Cut& lower, const Cut& upper,
                                 const MassOf& mass_of) {
  Real sum = lower.mass - lower.below + (upper.shift > lower.shift ? lower.next : Real{});
  if constexpr (AnySite::kMeetsEnds) {
    site.for_each_cell(lower.shift + 2, upper.shift + 1, [&](std::int64_t index) { sum += mass_of(index); });
  } else {
    site.require(upper.shift - lower.shift < 2);
  }
  return share_cell(lower, upper) ? upper.below - lower.below : sum + upper.below;
}

/// Notes what has crossed the open ends of the site's cell, whose faces have these cuts.
template <class Cut, class MassOf>
ISOBIT_INLINE void note_exchange(const Site& site, const Cut& lower, const Cut& upper, const Traffic& traffic,
                                 const MassOf& mass_of) {
  const Lines& lines = site.sweep.lines;
  const auto note = [&](int side, bool enters, double entering, double leaving, double from, double to) {
    if (!site.is_open(side)) return;
    site.for_each_cell(from, to, [&](std::int64_t index) { leaving += mass_of(index); });
    Exchange& total =
        traffic.exchanges[lines.kinds != nullptr ? site.cell_index() : 2 * site.line_index() + side];
    total = total + (enters ? Exchange{entering, 0} : Exchange{0, leaving});
  };
  if (site.face == site.first) note(0, lower.shift < 0, lower.mass, lower.below, 0, lower.shift);
  if (site.face + 1 == site.last)
    note(1, upper.shift >= 0, upper.mass, upper.mass - upper.below, upper.shift + 2, 1);
}

/// Writes the cell of a site of one face. Returns false if it folds; the sweep is then void.
template <class Remap, class AnySite, class Cut>
ISOBIT_INLINE bool update_at(const Remap& remap, const AnySite& site, const Cut& before, const Cut& lower,
                             const Cut& upper) {
  if constexpr (AnySite::kMeetsEnds) {
    if (site.face == site.last) {  // the cell is not fluid
      remap.results()[site.cell_index()] = 0;
      return true;
    }
  }
  if constexpr (Remap::kTraces) {
    if (!remap.is_whole(site, lower, upper)) return false;
    if (remap.sweep.displacements != nullptr) {
      remap.keep(site.face_index(), lower);
      if constexpr (AnySite::kMeetsEnds) {
        // A segment's last face has no cell above it to do this.
        if (site.face + 1 == site.last)
          remap.keep(Site(site.sweep, site.line, site.last).face_index(), upper);
      }
    }
  }
  remap.results()[site.cell_index()] = remap.new_value(site, before, lower, upper);
  return true;
}

}  // namespace isobit::advection
