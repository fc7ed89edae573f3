#pragma once

#include <array>

#include "isobit/reactor/drift/box.hpp"

namespace isobit::reactor::drift {

/// The earlier steps that are mixed in. Fast eddies with slow decay need about this many.
inline constexpr int kDepth = 6;

/// Differences between neighbouring steps, the newest first. Until the next correction is known, the newest
/// holds what is to be added to it.
struct Differences {
  float* corrections[kDepth];
  float* outputs[kDepth];
};

/// Completes the newest differences. Sums their product with each, and last with the correction.
struct Overlap {
  Box box;
  const float* correction;
  Differences differences;

  ISOBIT_INLINE Sums<kDepth + 1> operator()(int i, int j, int k) const {
    const std::int64_t at = box.spot(i, j, k).at;
    const double newest = differences.corrections[0][at] += correction[at];
    differences.outputs[0][at] += correction[at];
    Sums<kDepth + 1> terms;
    for (int slot = 0; slot < kDepth; ++slot) terms[slot] = newest * differences.corrections[slot][at];
    terms[kDepth] = newest * correction[at];
    return terms;
  }
};

/// Takes the mixed step, and begins the next differences in the oldest slot.
struct TakeStep {
  Box box;
  const float* correction;
  Differences differences;
  float weights[kDepth];
  double unit;
  double* values;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const std::int64_t at = box.spot(i, j, k).at;
    float detour = 0;
    for (int slot = 0; slot < kDepth; ++slot) detour -= weights[slot] * differences.outputs[slot][at];
    values[at] += unit * (static_cast<double>(correction[at]) + detour);
    differences.corrections[kDepth - 1][at] = -correction[at];
    differences.outputs[kDepth - 1][at] = detour;
  }
};

/// Anderson's acceleration of a series of corrections to one field of a box.
class Mixer {
 public:
  Mixer(const Device& device, const Box& box);

  void restart();
  /// Adds `unit` times the best mix of this correction and the earlier ones to `values`.
  void step(const float* correction, double unit, Field<double>& values);

 private:
  Differences view();
  void learn(const float* correction);

  Device device_;
  Box box_;
  std::array<Field<float>, kDepth> corrections_;
  std::array<Field<float>, kDepth> outputs_;
  /// The slots that hold differences, or -1 before the first step.
  int filled_ = -1;
  std::array<std::array<double, kDepth>, kDepth> overlaps_{};
  std::array<double, kDepth> with_correction_{};
};

}  // namespace isobit::reactor::drift
