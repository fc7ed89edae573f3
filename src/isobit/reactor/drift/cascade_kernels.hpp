#pragma once

#include <cmath>

#include "isobit/reactor/drift/box.hpp"

namespace isobit::reactor::drift {

/// The volume that each cell passes on in a second.
struct SumOutflows {
  Box box;
  Couplings couplings;
  float* outflows;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const std::int64_t at = box.spot(i, j, k).at;
    float sum = 0;
    for (int n = 0; n < box.axes; ++n) {
      const int axis = Box::axis(n);
      sum += couplings.down(axis, at) + couplings.up(axis, at + box.stride[axis]);
    }
    outflows[at] = sum;
  }
};

struct InvertDiagonal {
  Box box;
  const float* capacities;
  const float* outflows;
  float removal;
  float speed;
  float* inverses;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const std::int64_t at = box.spot(i, j, k).at;
    const float diagonal = removal * capacities[at] + speed * outflows[at];
    inverses[at] = diagonal > 1e-30F ? 1 / diagonal : 0;
  }
};

/// A coarse box, whose cells join two finer ones along each axis whose `shift` is 1. Its
/// kernels run over the layers from `first`, which need not be all that the rank holds.
struct Joining {
  Box fine;
  Box coarse;
  int shift[3];
  int first;

  ISOBIT_INLINE Spot parent(int i, int j, int k) const {
    return coarse.spot(i, j, k + first - coarse.slab.first);
  }
  ISOBIT_INLINE int first_child(const Spot& spot, int axis) const {
    const int place = spot.place[axis] << shift[axis];
    return place < fine.size[axis] ? place : fine.size[axis];
  }
  /// The sum of `value(index)` over a cell's children, or over the lower faces of the first along `across`.
  template <class Value>
  ISOBIT_INLINE float sum(const Spot& spot, int across, const Value& value) const {
    int low[3];
    int count[3];
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = first_child(spot, axis);
      count[axis] = axis != across && shift[axis] == 1 && low[axis] + 1 < fine.size[axis] ? 2 : 1;
    }
    float total = 0;
    for (int k = 0; k < count[2]; ++k) {
      for (int j = 0; j < count[1]; ++j) {
        const std::int64_t at = fine.spot(low[0], low[1] + j, low[2] + k - fine.slab.first).at;
        total += value(at) + (count[0] == 2 ? value(at + 1) : 0);
      }
    }
    return total;
  }
};

struct JoinCells {
  Joining joining;
  const float* fine;
  float* coarse;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const Spot spot = joining.parent(i, j, k);
    coarse[spot.at] = joining.sum(spot, -1, [&](std::int64_t at) { return fine[at]; });
  }
};

/// Adds up each way by itself, so that channels that run against each other do not cancel.
struct JoinFaces {
  Joining joining;
  Couplings fine;
  int axis;
  float weight;
  float* upward;
  float* downward;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const Spot spot = joining.parent(i, j, k);
    upward[spot.at] = weight * joining.sum(spot, axis, [&](std::int64_t at) { return fine.up(axis, at); });
    downward[spot.at] =
        weight * joining.sum(spot, axis, [&](std::int64_t at) { return fine.down(axis, at); });
  }
};

/// Gives each cell that takes part its parent's value, or adds that to its own.
struct Inherit {
  Joining joining;
  const float* coarse;
  const float* inverses;
  float* fine;
  bool adds;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const Spot spot = joining.fine.spot(i, j, k);
    const int* shift = joining.shift;
    const int layer = (spot.place[2] >> shift[2]) - joining.coarse.slab.first;
    const float value = coarse[joining.coarse.spot(i >> shift[0], j >> shift[1], layer).at];
    fine[spot.at] = inverses[spot.at] > 0 ? value + (adds ? fine[spot.at] : 0) : 0;
  }
};

/// A damped Jacobi pass. Unlike Gauss-Seidel in two colours, it leaves a smooth residual for the next cycle.
template <int kAxes>
struct Relax {
  Box box;
  Couplings couplings;
  const float* residuals;
  const float* inverses;
  const float* values;
  float* next;
  float speed;
  /// The value beyond the box.
  float outside;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    constexpr float kDamping = 0.9375;
    const Spot spot = box.spot(i, j, k);
    const float old = values[spot.at];
    const float change = std::fma(gains(spot), inverses[spot.at], -old);
    const float value = std::fma(kDamping, change, old);
    // Subnormal numbers are slow on a CPU.
    next[spot.at] = std::fabs(value) < 1e-22F ? 0 : value;
  }

  ISOBIT_INLINE float gains(const Spot& spot) const {
    float gain = inflow<0>(spot) + inflow<2>(spot);
    if constexpr (kAxes == 3) gain += inflow<1>(spot);
    return std::fma(speed, gain, residuals[spot.at]);
  }

  template <int kAxis>
  ISOBIT_INLINE float inflow(const Spot& spot) const {
    const std::int64_t step = kAxis == 0 ? 1 : box.stride[kAxis];
    const float below = values[spot.at - step];
    const float above = values[spot.at + step];
    return std::fma(couplings.up(kAxis, spot.at), spot.place[kAxis] == 0 ? outside : below,
                    couplings.down(kAxis, spot.at + step) * (box.is_last(spot, kAxis) ? outside : above));
  }
};

/// Puts what each cell's balance still lacks in the place of a pass's next values.
template <int kAxes>
struct FindLack {
  Relax<kAxes> pass;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const Spot spot = pass.box.spot(i, j, k);
    const float inverse = pass.inverses[spot.at];
    const float lack = pass.gains(spot) - pass.values[spot.at] / inverse;
    pass.next[spot.at] = inverse > 0 ? lack : 0;
  }
};

}  // namespace isobit::reactor::drift
