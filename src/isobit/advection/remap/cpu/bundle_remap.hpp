#pragma once

#include <cstddef>
#include <cstring>

#include "isobit/advection/remap/cpu/leftovers.hpp"
#include "isobit/advection/remap/cpu/staging.hpp"
#include "isobit/advection/remap/pieces.hpp"
#include "isobit/advection/remap/trace.hpp"

namespace isobit::advection {

/// What a thread keeps from one sweep to the next.
struct Workspace {
  static constexpr int kMostMembers = 9;

  alignas(64) double cuts[kMostMembers * Piece::kPitch]{};
  alignas(64) double probes[kPieceSites]{};
  alignas(64) double displacements[kPieceSites]{};
  alignas(64) double results[kPieceSites]{};
  alignas(64) double carriers[kPieceSites]{};
  std::uint8_t unserved[kPieceSites]{};  ///< all 0 between pieces
  Bundle bundle;
  Staging staging;
};

/// Sweeps the workspace's bundle, piece by piece. Lanes take every site, and a Site then takes the leftovers
/// anew.
template <class Remap>
class BundleRemap {
  static_assert(kMembersOf<Remap> <= Workspace::kMostMembers);

 public:
  BundleRemap(const Remap& remap, const Passes<Remap>& passes, Workspace& work)
      : remap_(remap),
        lines_(remap.sweep.lines),
        passes_(passes),
        work_(work),
        bundle_(work.bundle),
        staged_(remap),
        leftovers_(remap.sweep, work.bundle, piece_, work.unserved) {
    piece_.neighbours = &bundle_.neighbours;
    piece_.probes = work.probes;
  }

  /// Moves the cells from `first` up to `last`. Returns false if one folds.
  bool move(int first, int last) {
    work_.staging.start(bundle_, remap_.sweep, ride_of(remap_), Remap::kWindow, first, last);
    const int width = piece_.width = bundle_.width;
    double* const fresh = work_.cuts + 2 * kWidestBundle;
    const bool starts_at_end = first == 0 && !lines_.wraps;
    int face = starts_at_end ? 0 : first - 1;
    uses_lanes_ = true;
    whole_ = true;
    for (int left = pieces(last + 1 - face, kPieceSites / width); left > 0; --left) {
      const int count = pieces(last + 1 - face, left);
      cut(face, count, fresh);
      if (starts_at_end && face == 0) copy_cuts(fresh, width, fresh - width);
      const int cell = std::max(first, face - 1);
      const int cells = face + count - 1 - cell;
      if (cells > 0) update(cell, cells, fresh + (cell - face) * width);
      if (left > 1) copy_cuts(fresh + (count - 2) * width, 2 * width, fresh - 2 * width);
      face += count;
    }
    return whole_;
  }

 private:
  using Cut = CutOf<Remap, double>;

  static auto* ride_of(auto& remap) {
    if constexpr (Remap::kTraces) {
      return static_cast<Ride*>(nullptr);
    } else {
      return &remap.ride;
    }
  }

  static void copy_cuts(const double* from, int sites, double* to) {
    for (int member = 0; member < kMembersOf<Remap>; ++member)
      std::memmove(to + member * Piece::kPitch, from + member * Piece::kPitch, sites * sizeof(double));
  }

  void point_at(int first, int count, double* cuts) {
    piece_.first_face = first;
    piece_.sites = count * piece_.width;
    piece_.cuts = cuts;
  }

  /// The row of one member of the piece's cuts.
  const double* member_at(std::size_t offset) const {
    return piece_.cuts + offset / sizeof(double) * Piece::kPitch;
  }

  void cut(int first, int count, double* cuts) {
    point_at(first, count, cuts);
    uses_lanes_ = uses_lanes_ && work_.staging.stage(first, count, staged_.sweep, ride_of(staged_), piece_);
    if (uses_lanes_) {
      double* displacements = Remap::kTraces ? work_.displacements : staged_.sweep.displacements;
      passes_.cut(staged_, piece_, displacements);
      if (!lines_.wraps) cut_near_ends(displacements);
      leftovers_.add_cuts_near_walls(Remap::kWindow, displacements,
                                     Remap::kTraces ? staged_.sweep.speed.first : nullptr);
    } else {
      leftovers_.add_faces(first, first + count);
    }
    leftovers_.take(
        [&](int place, const Site& site) { store_cut<Remap, double>(cuts + place, cut_at(remap_, site)); });
  }

  void cut_near_ends(const double* displacements) {
    const auto cut_between = [&](int first, int last) {
      if (piece_.place_of(first) >= piece_.place_of(last)) return;
      passes_.cut_outside(staged_, piece_, displacements, piece_.place_of(first), piece_.place_of(last));
      leftovers_.add_entering(first, last, member_at(offsetof(Cut, shift)));
    };
    cut_between(0, piece_.travel[0]);
    cut_between(std::max(piece_.travel[0], lines_.count - piece_.travel[1]), lines_.count + 1);
    leftovers_.take([&](int place, const Site& site) {
      if (!site.is_buried())
        store_cut<Remap, double>(piece_.cuts + place, remap_.cut_outside(site, displacements[place]));
    });
  }

  void update(int first, int count, double* cuts) {
    point_at(first, count, cuts);
    if (uses_lanes_) {
      stage_update(first, count);
      if (passes_.update(staged_, piece_, work_.unserved)) leftovers_.note_marks();
      leftovers_.add_cells_at_ends(work_.results);
      bundle_.cells[0].write(first, count, work_.results, remap_.results());
    } else {
      leftovers_.add_faces(first, first + count);
    }
    leftovers_.take([&](int place, const Site& site) {
      const auto cut = [&](std::ptrdiff_t row) {
        return load_cut<Remap, double>(cuts + place + row * piece_.width);
      };
      whole_ &= update_at(remap_, site, cut(-1), cut(0), cut(1));
    });
  }

  // Tracers read the new density, and the cuts that made it.
  void stage_update(int first, int count) {
    const Sweep& sweep = remap_.sweep;
    if constexpr (Remap::kTraces) {
      staged_.sweep.new_mass = work_.results;
      if (sweep.displacements == nullptr) return;
      const int faces = count + (first + count == lines_.count && !lines_.wraps ? 1 : 0);
      bundle_.faces[0].write(first, faces, member_at(offsetof(Cut, displacement)), sweep.displacements);
      bundle_.faces[0].write(first, faces, member_at(offsetof(Cut, below)), sweep.masses_below);
    } else {
      bundle_.cells[0].copy(first, count, work_.carriers, sweep.new_mass);
      staged_.sweep.new_mass = work_.carriers;
      staged_.ride.new_ratio = work_.results;
    }
  }

  const Remap& remap_;
  const Lines& lines_;
  Passes<Remap> passes_;
  Workspace& work_;
  const Bundle& bundle_;
  Remap staged_;
  Piece piece_;
  LeftoverSites leftovers_;
  bool uses_lanes_ = true;
  bool whole_ = true;
};

}  // namespace isobit::advection
