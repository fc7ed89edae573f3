#pragma once

#include <array>
#include <cstdint>

#include "isobit/flow/blend.hpp"
#include "isobit/flow/mesh.hpp"

namespace isobit::advection {

enum class CellKind : std::uint8_t { kFluid, kSolid, kOpen };

/// How many fluid cells lie in an unbroken run below and above a face. That run is its segment.
struct Reach {
  static constexpr int kEndless = 1 << 30;

  int below = 0;
  int above = 0;
};

/// The lines of cells along one axis.
struct Lines {
  Extent cells;
  int axis = 0;
  int count = 1;   ///< of cells in a line
  int stride = 1;  ///< of cells and of faces alike
  std::array<bool, 3> periodic{};
  bool wraps = false;
  std::array<bool, 2> open{};  ///< the lower and the upper end

  // Null if all cells are fluid.
  const CellKind* kinds = nullptr;
  const Reach* reach = nullptr;
  /// On a sphere, the area at each edge and centre of latitude in turn. Fields hold density times area.
  const double* areas = nullptr;

  /// The cells at each end of a line that only serve as a halo, and are not moved. None along x.
  std::array<int, 2> skipped{};
  /// By axis and side, where a halo holds one more layer of lines than `cells` counts.
  std::array<std::array<bool, 2>, 3> goes_on{};

  /// Whether the line at `place` along another axis is the last towards the lower (0) or upper (1) side.
  ISOBIT_INLINE bool is_last(int along, int place, int side) const {
    return place == (side == 0 ? 0 : flow::size_along(cells, along) - 1) && !goes_on[along][side];
  }
  ISOBIT_INLINE bool has_neighbours(int along) const {
    return along != axis && flow::size_along(cells, along) > 1;
  }
  /// The lines themselves, as a box.
  ISOBIT_INLINE Extent plane() const { return flow::resized(cells, axis, 1); }
};

/// One line, by its first cell.
struct Line {
  std::array<int, 3> start{};
  std::int64_t cells = 0;  ///< offsets into a field and into the faces
  std::int64_t faces = 0;

  Line() = default;
  ISOBIT_INLINE Line(const Lines& lines, int i, int j, int k)
      : start{i, j, k},
        cells(lines.cells.index(i, j, k)),
        faces(flow::faces_of(lines.cells, lines.axis).index(i, j, k)) {}
};

/// The lines are numbered in the order of their first cells.
ISOBIT_INLINE Line numbered_line(const Lines& lines, unsigned number) {
  const Extent plane = lines.plane();
  const unsigned row = number / plane.x;
  return {lines, static_cast<int>(number % plane.x), static_cast<int>(row % plane.y),
          static_cast<int>(row / plane.y)};
}

/// The density that enters during a sweep, as a parabola in time by its Bernstein coefficients.
struct Profile {
  double early = 0;
  double middle = 0;
  double late = 0;

  /// Its integral over the first `share` of the sweep.
  ISOBIT_INLINE double until(double share) const {
    return share * (early + share * (middle - early + share * ((early - middle) + (late - middle)) / 3));
  }
};

/// Mass that has crossed open ends.
struct Exchange {
  double in = 0;
  double out = 0;
  ISOBIT_INLINE friend Exchange operator+(Exchange a, Exchange b) { return {a.in + b.in, a.out + b.out}; }
};

/// What enters and leaves a field.
struct Traffic {
  std::array<const Profile*, 2> ends{};  ///< for each line; null lets nothing in
  Profile masked;                        ///< from open cells
  /// Added to: one for each cell if there are `Lines::kinds`, or else one for each end of each line.
  Exchange* exchanges = nullptr;
};

/// The movement of the density along one axis over a span of time.
struct Sweep {
  Lines lines;
  flow::Blend speed;  ///< at the faces, in cells for the whole span
  bool non_negative = true;
  bool transverse = false;
  const double* mass = nullptr;
  double* new_mass = nullptr;
  Traffic traffic;
  // Kept at each face for the tracers, or null.
  double* displacements = nullptr;
  double* masses_below = nullptr;
};

/// The movement of a mixing ratio with a sweep that has been made.
struct Ride {
  const double* ratio = nullptr;
  double* new_ratio = nullptr;
  double low = 0;  ///< bounds of the whole field and of what enters it
  double high = 0;
  Traffic traffic;
};

}  // namespace isobit::advection
