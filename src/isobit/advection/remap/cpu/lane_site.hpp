#pragma once

#include "isobit/advection/remap/cpu/piece.hpp"
#include "isobit/advection/remap/sweep.hpp"

namespace isobit::advection {

/// The least shift of some lanes, and its offset in a band. The next lanes will most likely do with the same,
/// so their loads need not wait for their shifts.
struct Guess {
  double shift = 0;
  std::int64_t offset = 0;
};

/// What a walk carries from lanes to lanes.
struct Trail {
  Guess guesses[2];  ///< for pairs, and for other windows
  int column = 0;    ///< the first lane's place in its row
  bool served = true;
};

/// As Site, for the lanes from one place in a piece. Its bands hold all that it can reach.
template <class Lanes>
class LaneSite {
 public:
  using Real = Lanes;
  static constexpr bool kMeetsEnds = false;
  static constexpr int kLanes = kLanesOf<Lanes>;

  ISOBIT_INLINE LaneSite(const Sweep& sweep, const Piece& piece, std::int64_t place, Trail& trail,
                         int layer = 0)
      : sweep(sweep), piece_(piece), place_(place), layer_(layer), trail_(trail) {}

  ISOBIT_INLINE std::int64_t face_index() const { return place_; }
  ISOBIT_INLINE std::int64_t cell_index() const { return place_; }
  ISOBIT_INLINE LaneSite neighbour(int axis, int side) const {
    return {sweep, piece_, place_, trail_, piece_.neighbours->first_layer[axis] + (side + 1) / 2};
  }
  ISOBIT_INLINE Lanes weight_across(int axis) const {
    return load<Lanes>(piece_.neighbours->weights[axis] + trail_.column);
  }

  ISOBIT_INLINE Lanes speed() const {
    return load<Lanes>(sweep.speed.first + layer_ * piece_.speed_pitch + place_);
  }
  template <int kCount>
  ISOBIT_INLINE Window<Lanes, kCount> speeds(Lanes shift, int offset) const {
    return window<kCount>(sweep.speed.first + layer_ * piece_.speed_pitch, shift, offset);
  }
  template <int kCount>
  ISOBIT_INLINE Window<Lanes, kCount> cells(const double* field, Lanes shift, int offset) const {
    return window<kCount>(field + layer_ * piece_.cell_pitch, shift, offset);
  }

  ISOBIT_INLINE static constexpr bool is_buried() { return false; }
  ISOBIT_INLINE static constexpr bool has_face_before() { return true; }
  template <class Truths>
  ISOBIT_INLINE void require(Truths holds) const {
    trail_.served &= all(holds);
  }

  /// An end that no face can reach is taken to be nearer than it is, and so within the bands.
  ISOBIT_INLINE Lanes room(int side) const {
    const int row = static_cast<int>(place_) / piece_.width;
    Lanes face = splat<Lanes>(piece_.first_face + row);
    for (int lane = 0; lane < kLanes; ++lane) face[lane] += piece_.width == 1 ? lane : 0;
    return lesser(side == 0 ? face : static_cast<double>(sweep.lines.count) - face,
                  splat<Lanes>(piece_.travel[side] + 1));
  }
  ISOBIT_INLINE auto is_outside(Lanes shift) const { return shift < -room(0) || shift >= room(1); }
  ISOBIT_INLINE auto is_closed_end(int side) const {
    return room(side) == (sweep.lines.open[side] ? -1.0 : 0.0);
  }

  const Sweep& sweep;

 private:
  // Nearly always, the lanes' shifts take two neighbouring values at most.
  template <int kCount>
  ISOBIT_INLINE Window<Lanes, kCount> window(const double* band, Lanes shift, int offset) const {
    const std::int64_t width = piece_.width;
    band += place_ + offset * width;
    Guess& guess = trail_.guesses[kCount == 2 ? 0 : 1];
    Lanes excess = shift - guess.shift;
    bool is_even = all(excess * excess == excess);
    if (!is_even) [[unlikely]] {
      guess.shift = lesser(shift[0], shift[kLanes - 1]);
      guess.offset = static_cast<std::int64_t>(guess.shift) * width;
      excess = shift - guess.shift;
      is_even = all(excess * excess == excess);
    }
    Window<Lanes, kCount> result;
    if (is_even) [[likely]] {
      band += guess.offset;
      Lanes items = load<Lanes>(band);
      ISOBIT_UNROLLED
      for (int n = 0; n < kCount; ++n) {
        const Lanes next = load<Lanes>(band + (n + 1) * width);
        result[n] = excess == 0 ? items : next;
        items = next;
      }
    } else {
      double items[kCount * kLanes];
      gather(band, width, shift, kCount, items);
      ISOBIT_UNROLLED
      for (int n = 0; n < kCount; ++n) result[n] = load<Lanes>(items + n * kLanes);
    }
    return result;
  }

  ISOBIT_INLINE static void gather(const double* band, std::int64_t width, Lanes shift, int count,
                                   double* items) {
#pragma GCC unroll 1
    for (int lane = 0; lane < kLanes; ++lane) {
      const double* first = band + lane + static_cast<std::int64_t>(shift[lane]) * width;
      for (int n = 0; n < count; ++n) items[n * kLanes + lane] = first[n * width];
    }
  }

  const Piece& piece_;
  std::int64_t place_;
  int layer_;
  Trail& trail_;
};

}  // namespace isobit::advection
