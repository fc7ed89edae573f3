#pragma once

#include "isobit/advection/remap/cpu/lane_site.hpp"
#include "isobit/advection/remap/remaps.hpp"

// All that is not inlined here depends on `Lanes`, so code for one processor never stands in for another's.
namespace isobit::advection {

/// Calls `visit(place, site, served)` for lanes that cover the sites from `first` up to `last`. They stay
/// within the piece, so the last may overlap those before.
template <class Lanes, class Visit>
ISOBIT_INLINE void walk(const Sweep& sweep, const Piece& piece, int first, int last, const Visit& visit) {
  constexpr int kLanes = kLanesOf<Lanes>;
  Trail trail;
  for (int next = first; next < last; next += kLanes) {
    const std::int64_t place = lesser(next, piece.sites - kLanes);
    trail.served = true;
    visit(place, LaneSite<Lanes>(sweep, piece, place, trail), trail.served);
    trail.column = trail.column + kLanes < piece.width ? trail.column + kLanes : 0;
  }
}

template <int kFirst, int kLast>
ISOBIT_INLINE void ask_ahead(const Piece& piece, std::int64_t place) {
  constexpr int kIntoSecondCache = 2;
  const std::int64_t offset = piece.offsets[static_cast<std::uint64_t>(place) / kMostLanes];
  ISOBIT_UNROLLED
  for (int n = kFirst; n < kLast; ++n) __builtin_prefetch(piece.upcoming[n] + offset, 0, kIntoSecondCache);
}

// The passes work on copies, which the compiler knows that no store can change. Each stage of a cut waits on
// the one before, so the processor overlaps far more of a walk that holds only one.

template <class Lanes>
__attribute__((noinline)) void trace_piece(const Sweep& given, const Piece& given_piece,
                                           double* displacements) {
  const Sweep sweep = given;
  const Piece piece = given_piece;
  walk<Lanes>(sweep, piece, 0, piece.sites, [&](std::int64_t place, const auto& site, bool) ISOBIT_INLINED {
    store(piece.probes + place, probe_at(site));
  });
  walk<Lanes>(sweep, piece, 0, piece.sites, [&](std::int64_t place, const auto& site, bool) ISOBIT_INLINED {
    ask_ahead<0, 1>(piece, place);
    store(displacements + place, displacement_at(site, load<Lanes>(piece.probes + place)));
  });
}

template <class Remap, class Lanes>
void cut_piece(const Remap& given, const Piece& given_piece, double* displacements) {
  if constexpr (Remap::kTraces) trace_piece<Lanes>(given.sweep, given_piece, displacements);
  const Remap remap = given;
  const Piece piece = given_piece;
  walk<Lanes>(
      remap.sweep, piece, 0, piece.sites, [&](std::int64_t place, const auto& site, bool) ISOBIT_INLINED {
        ask_ahead<Remap::kTraces ? 1 : 0, 4>(piece, place);
        store_cut<Remap, Lanes>(piece.cuts + place, remap.cut(site, load<Lanes>(displacements + place)));
      });
}

template <class Remap, class Lanes>
void cut_piece_outside(const Remap& remap, const Piece& piece, const double* displacements, int first,
                       int last) {
  walk<Lanes>(remap.sweep, piece, first, last,
              [&](std::int64_t place, const auto& site, bool) ISOBIT_INLINED {
                const Lanes displacement = load<Lanes>(displacements + place);
                const auto is_outside = is_cut_outside(site, place_of(-displacement).shift);
                if (all(!is_outside)) return;
                const auto members = members_of<Remap, Lanes>(remap.cut_outside(site, displacement));
                ISOBIT_UNROLLED
                for (int n = 0; n < kMembersOf<Remap>; ++n) {
                  double* member = piece.cuts + n * Piece::kPitch + place;
                  store<Lanes>(member, is_outside ? members[n] : load<Lanes>(member));
                }
              });
}

template <class Remap, class Lanes>
bool update_piece(const Remap& given, const Piece& given_piece, std::uint8_t* unserved) {
  const Remap remap = given;
  const Piece piece = given_piece;
  bool serves_all = true;
  walk<Lanes>(remap.sweep, piece, 0, piece.sites,
              [&](std::int64_t place, const auto& site, bool& served) ISOBIT_INLINED {
                ask_ahead<4, Remap::kTraces ? 5 : 6>(piece, place);
                const double* cuts = piece.cuts + place;
                const auto lower = load_cut<Remap, Lanes>(cuts);
                const auto upper = load_cut<Remap, Lanes>(cuts + piece.width);
                if constexpr (Remap::kTraces) served = remap.is_whole(site, lower, upper);
                store(remap.results() + place,
                      remap.new_value(site, load_cut<Remap, Lanes>(cuts - piece.width), lower, upper));
                if (served) [[likely]]
                  return;
                serves_all = false;
                __builtin_memset(unserved + place, 1, kLanesOf<Lanes>);
              });
  return !serves_all;
}

template <class Remap, class Lanes>
Passes<Remap> passes_of() {
  return {cut_piece<Remap, Lanes>, cut_piece_outside<Remap, Lanes>, update_piece<Remap, Lanes>};
}

}  // namespace isobit::advection
