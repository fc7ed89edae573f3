#pragma once

#include <cstdint>

#include "isobit/advection/remap/real.hpp"

// What the schedule hands to the passes over lanes, which are compiled for each width of vector.
namespace isobit::advection {

inline constexpr int kMostLanes = 8;
inline constexpr int kWidestBundle = 64;
/// The most sites of a piece. Their cuts should stay in the nearest cache.
inline constexpr int kPieceSites = 384;

/// By axis, the layer of a band that holds the lower lines beside a bundle's, which the upper ones follow,
/// and each lane's weight in the transverse term.
struct Neighbours {
  int first_layer[3]{};
  double weights[3][kWidestBundle]{};
};

/// Some rows of a bundle, as a flat run of at least kMostLanes sites. The arrays of the Remap that comes with
/// it point into bands, at the piece's first site.
struct Piece {
  /// Between the members of the cuts: room for a piece and the two rows before it.
  static constexpr int kPitch = kPieceSites + 2 * kWidestBundle + kMostLanes;

  static constexpr int kMostUpcoming = 6;

  int sites = 0;
  int width = 1;
  int first_face = 0;
  /// No face comes from further than this many cells below (0) or above (1) it.
  int travel[2]{};
  std::int64_t speed_pitch = 0;  ///< between the layers of bands
  std::int64_t cell_pitch = 0;
  const Neighbours* neighbours = nullptr;
  double* probes = nullptr;
  double* cuts = nullptr;
  /// Where the next piece starts in the arrays that it reads and writes, and how far from there each run of
  /// kMostLanes sites lies. The passes ask for these as they go, so that memory and arithmetic overlap.
  const double* upcoming[kMostUpcoming]{};
  const std::int64_t* offsets = nullptr;

  /// How many of the sites come before those of a face.
  ISOBIT_INLINE int place_of(int face) const {
    return static_cast<int>(clamped<std::int64_t>(std::int64_t{face - first_face} * width, 0, sites));
  }
};

template <class Remap>
inline constexpr int kMembersOf = sizeof(CutOf<Remap, double>) / sizeof(double);

template <class Remap, class Real>
ISOBIT_INLINE CutOf<Remap, Real> load_cut(const double* cuts) {
  Window<Real, kMembersOf<Remap>> members;
  ISOBIT_UNROLLED
  for (int n = 0; n < kMembersOf<Remap>; ++n) members[n] = load<Real>(cuts + n * Piece::kPitch);
  return __builtin_bit_cast(typename Remap::template Cut<Real>, members);
}

template <class Remap, class Real>
ISOBIT_INLINE Window<Real, kMembersOf<Remap>> members_of(const CutOf<Remap, Real>& cut) {
  using Members = Window<Real, kMembersOf<Remap>>;
  return __builtin_bit_cast(Members, cut);
}

template <class Remap, class Real>
ISOBIT_INLINE void store_cut(double* cuts, const CutOf<Remap, Real>& cut) {
  const auto members = members_of<Remap, Real>(cut);
  ISOBIT_UNROLLED
  for (int n = 0; n < kMembersOf<Remap>; ++n) store(cuts + n * Piece::kPitch, members[n]);
}

/// The work on a piece that lanes can do. It knows of no mask, inflow or outflow.
template <class Remap>
struct Passes {
  /// Cuts each face as if its line had no end. `displacements` gets or has theirs.
  void (*cut)(const Remap& remap, const Piece& piece, double* displacements);
  /// Cuts anew those of the sites from `first` up to `last` that are cut outside their line.
  void (*cut_outside)(const Remap& remap, const Piece& piece, const double* displacements, int first,
                      int last);
  /// Writes each cell, and sets the byte in `unserved` of those that a Site must take. Returns whether any
  /// is.
  bool (*update)(const Remap& remap, const Piece& piece, std::uint8_t* unserved);
};

template <class Remap, class Lanes>
Passes<Remap> passes_of();

}  // namespace isobit::advection
