#pragma once

#include <array>
#include <cstdint>

#include "isobit/surface/model/sites.hpp"
#include "isobit/surface/rules/site_map.hpp"
#include "isobit/surface/trials/dynamics.hpp"

// How a lattice is cut into tiles. None of this can change a result.
namespace isobit::surface {

class Share;

ISOBIT_INLINE int smaller(int a, int b) { return a < b ? a : b; }
ISOBIT_INLINE int larger(int a, int b) { return a < b ? b : a; }
ISOBIT_INLINE int floor_divide(int a, int b) { return (a < 0 ? a - b + 1 : a) / b; }
ISOBIT_INLINE bool is_within(int value, int first, int count) {
  return static_cast<unsigned>(value - first) < static_cast<unsigned>(count);
}

/// Two coordinates in a word, so that one addition moves both.
ISOBIT_HD constexpr std::uint32_t packed(int x, int y) { return static_cast<std::uint32_t>(x + y * 65536); }

/// Whether both of two packed coordinates, each from 0 to below 2^15, lie in their ranges. A field's top bit
/// survives a subtraction that needs no borrow.
ISOBIT_INLINE bool is_between(std::uint32_t xy, std::uint32_t first, std::uint32_t last) {
  constexpr std::uint32_t kTops = 0x80008000;
  return ((xy + (kTops - first)) & (kTops + last - xy) & kTops) == kTops;
}

/// The lattice's own coordinate for one of the endless lattice, or -1 beyond a closed edge.
ISOBIT_INLINE int wrap(int coordinate, int size, bool periodic) {
  if (is_within(coordinate, 0, size)) return coordinate;
  return periodic ? coordinate - floor_divide(coordinate, size) * size : -1;
}

/// A box of the endless lattice: a core, which is the tile's own, and a halo around it. A periodic lattice
/// repeats in it as often as it takes. Its cells are counted from its corner.
struct Tile {
  Cell corner;
  Cell size;
  Cell core;
};

/// A stretch of a tile along one axis that lies in one patch or block of the lattice.
struct Span {
  int number;  ///< of the patch, along that axis
  int origin;  ///< where the patch begins, which may be before the tile does
  int end;
};

/// As a SiteMap, it is that of a tile in memory.
struct Tiling : SiteMap {
  /// The whole lattice.
  Cell size{};
  std::array<bool, 3> periodic{};
  /// The cells that the cores cover: a rank's own, or its pool's. They may run on round a periodic edge.
  Cell first{};
  Cell own{};
  /// What the rank has in memory, as in Share.
  Layout layout;
  Cell stored_from{};
  std::array<bool, 3> stored_periodic{};
  /// Core i runs from first + i * core - shift, which lets its halo begin where a patch does. The last may
  /// start sooner, at first + last_start.
  Cell core{};
  Cell shift{};
  Cell last_start{};
  Cell count{};
  Cell halo{};
  /// The outermost cells of the halo, which trials outside the tile could write.
  Cell rim{};
  /// Unknown cells around the tile, so that no read needs a test. Along x, neighbouring rows share theirs.
  Cell pad{};
  int pad_bytes = 0;
  /// Of a tile in memory.
  int origin = 0;
  int bytes = 0;

  std::int64_t tiles() const { return std::int64_t{count[0]} * count[1] * count[2]; }
  /// The size of the largest tile.
  ISOBIT_INLINE int extent(int axis) const { return smaller(core[axis], own[axis]) + 2 * halo[axis]; }

  /// How many of its cells are lattice, and so have trials.
  double tried_cells() const;

  ISOBIT_INLINE Tile tile(int index) const {
    const Cell at{index % count[0], index / count[0] % count[1], index / count[0] / count[1]};
    Tile tile{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto start_of = [&](int number) {
        return smaller(larger(0, number * core[axis] - shift[axis]), last_start[axis]);
      };
      const int start = start_of(at[axis]);
      tile.corner[axis] = first[axis] + start - halo[axis];
      tile.core[axis] = (at[axis] + 1 < count[axis] ? start_of(at[axis] + 1) : own[axis]) - start;
      tile.size[axis] = tile.core[axis] + 2 * halo[axis];
    }
    return tile;
  }

  ISOBIT_INLINE int offset(const Cell& cell) const {
    return origin + cell[0] * strides[0] + cell[1] * strides[1] + cell[2] * strides[2];
  }

  template <int kAxes = 3>
  ISOBIT_INLINE bool in_core(const Tile& tile, const Cell& cell) const {
    bool inside = true;
    for (int axis = 0; axis < kAxes; ++axis) inside &= is_within(cell[axis], halo[axis], tile.core[axis]);
    return inside;
  }

  ISOBIT_INLINE int wrapped(int axis, int coordinate) const {
    return wrap(coordinate, size[axis], periodic[axis]);
  }
  /// The same in the rank's memory.
  ISOBIT_INLINE int stored(int axis, int coordinate) const {
    return wrap(coordinate - stored_from[axis], layout.size[axis], stored_periodic[axis]);
  }
  /// Where a site of an endless row lies in a stored one. Beyond a closed edge, it lies outside of it.
  ISOBIT_INLINE int stored_site(int site) const {
    return stored_periodic[0] ? wrap(site, layout.row_sites(), true) : site;
  }
  ISOBIT_INLINE int next_stored_site(int site) const {
    return stored_periodic[0] && site + 1 == layout.row_sites() ? 0 : site + 1;
  }
};

/// The spans of a tile along an axis, for patches of `length` cells. The last patch of a lattice may be
/// short.
class Spans {
 public:
  ISOBIT_INLINE Spans(const Tiling& tiling, const Tile& tile, int axis, int length)
      : length_(length),
        period_(tiling.size[axis]),
        per_period_(pieces(period_, length)),
        corner_(tile.corner[axis]),
        size_(tile.size[axis]) {
    const int last = corner_ + size_ - 1;
    first_ = endless_number(tiling.periodic[axis] ? corner_ : larger(corner_, 0));
    count_ = endless_number(tiling.periodic[axis] ? last : smaller(last, period_ - 1)) - first_ + 1;
  }

  ISOBIT_INLINE int count() const { return count_; }
  ISOBIT_INLINE int per_period() const { return per_period_; }
  ISOBIT_INLINE Span operator[](int index) const {
    const int lap = floor_divide(first_ + index, per_period_);
    const int number = first_ + index - lap * per_period_;
    const int origin = lap * period_ + number * length_ - corner_;
    return {number, origin, smaller(size_, origin + smaller(length_, period_ - number * length_))};
  }

 private:
  ISOBIT_INLINE int endless_number(int coordinate) const {
    const int lap = floor_divide(coordinate, period_);
    return lap * per_period_ + (coordinate - lap * period_) / length_;
  }

  int length_;
  int period_;
  int per_period_;
  int corner_;
  int size_;
  int first_;
  int count_;
};

/// A patch as a tile sees it.
struct Patch {
  std::uint32_t number;
  struct Range {
    int origin;
    int end;
  } along[3];

  /// Moves a cell of the patch to the tile's coordinates. False if the tile or the lattice ends before it.
  template <int kAxes>
  ISOBIT_INLINE bool place(Cell& cell) const {
    bool inside = true;
    for (int axis = 0; axis < kAxes; ++axis) {
      cell[axis] += along[axis].origin;
      inside &= is_within(cell[axis], 0, along[axis].end);
    }
    for (int axis = kAxes; axis < 3; ++axis) cell[axis] = 0;
    return inside;
  }
};

class Patches {
 public:
  ISOBIT_INLINE Patches(const Tiling& tiling, const Tile& tile, const Cell& bits)
      : x_(tiling, tile, 0, 1 << bits[0]),
        y_(tiling, tile, 1, 1 << bits[1]),
        z_(tiling, tile, 2, 1 << bits[2]) {}

  ISOBIT_INLINE int count() const { return x_.count() * y_.count() * z_.count(); }
  ISOBIT_INLINE Patch operator[](int index) const {
    const Span x = x_[index % x_.count()];
    const Span y = y_[index / x_.count() % y_.count()];
    const Span z = z_[index / x_.count() / y_.count()];
    const auto row = static_cast<std::uint32_t>(z.number) * y_.per_period() + y.number;
    return {row * x_.per_period() + x.number, {{x.origin, x.end}, {y.origin, y.end}, {z.origin, z.end}}};
  }

 private:
  Spans x_;
  Spans y_;
  Spans z_;
};

/// A share that has yet to be cut into tiles.
Tiling uncut(const Share& share);

/// Along x, `core` and `halo` must be multiples of kWordBytes, and `halo` is nowhere below the program's
/// reach, nor beyond the margin of a share that is split. Where a core spans an axis, its halo there may be
/// thinner: just walls if the axis is closed, and none if it wraps. A tile too large to address gets the
/// largest int as its `bytes`.
Tiling make_tiling(const Share& share, const Program& program, const Dynamics& dynamics, const Cell& core,
                   const Cell& halo);

/// The most spans that any tile has along an axis.
int most_spans(const Tiling& tiling, int axis, int length);

}  // namespace isobit::surface
