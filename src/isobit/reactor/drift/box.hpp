#pragma once

#include <cstdint>

#include "isobit/compute/extent.hpp"
#include "isobit/compute/field.hpp"
#include "isobit/compute/reduce_slabs.hpp"

namespace isobit::reactor::drift {

/// A cell of a box: its index in a slab's arrays, and its global place along each axis.
struct Spot {
  std::int64_t at;
  int place[3];
};

/// A slab of a full box of cells. Axis 2 is the mesh's stack of layers, and a two-dimensional box lacks
/// axis 1. A cell's index is also that of its lower faces; padding holds the last faces of a plane.
struct Box {
  int size[3];
  std::int64_t stride[3];
  Slab slab;
  int axes;

  static Box of(int x, int y, const Slab& slab, int axes) {
    return {{x, y, slab.total}, {1, x + 1, (x + std::int64_t{1}) * (axes == 3 ? y + 1 : 1)}, slab, axes};
  }
  /// The nth axis that a box has.
  ISOBIT_HD static constexpr int axis(int n) { return n == 0 ? 0 : 3 - n; }

  Extent extent() const { return {size[0], size[1], slab.count}; }
  std::int64_t cells() const { return std::int64_t{size[0]} * size[1] * size[2]; }
  ISOBIT_INLINE Spot spot(int i, int j, int k) const {
    return {k * stride[2] + j * stride[1] + i, {i, j, slab.first + k}};
  }
  ISOBIT_INLINE bool is_last(const Spot& spot, int axis) const { return spot.place[axis] == size[axis] - 1; }

  template <class T>
  Field<T> cell_field(const Device& device, int halo = 0) const {
    return {device, slab, stride[2], halo};
  }
  /// The rank with the last layer also holds the faces above it.
  Field<float> face_field(const Device& device) const { return {device, with_lid(slab), stride[2], 2}; }
  static Slab with_lid(const Slab& slab) {
    const auto shifted = [&](int layer) { return layer == slab.total ? layer + 1 : layer; };
    return {shifted(slab.first), shifted(slab.first + slab.count) - shifted(slab.first), slab.total + 1};
  }

  template <class Kernel>
  auto total(const Device& device, const Kernel& kernel) const {
    return reduce_slabs(device, extent(), SlabAxis::kK, kernel);
  }
};

/// What passes each face between two cells, for a unit value in the cell that it leaves. One signed array can
/// serve both ways, since negative entries count as 0.
struct Couplings {
  const float* upward[3];
  const float* downward[3];
  /// A factor on `downward`: -1 for the signed flows of a fluid.
  float sign;

  ISOBIT_INLINE static float positive(float value) { return value > 0 ? value : 0; }
  ISOBIT_INLINE float up(int axis, std::int64_t face) const { return positive(upward[axis][face]); }
  ISOBIT_INLINE float down(int axis, std::int64_t face) const {
    return positive(sign * downward[axis][face]);
  }
};

/// A few sums that are taken together.
template <int N>
struct Sums {
  double values[N]{};

  ISOBIT_INLINE double& operator[](int index) { return values[index]; }
  ISOBIT_INLINE double operator[](int index) const { return values[index]; }
  ISOBIT_INLINE friend Sums operator+(Sums a, const Sums& b) {
    for (int i = 0; i < N; ++i) a.values[i] += b.values[i];
    return a;
  }
};

}  // namespace isobit::reactor::drift
