#pragma once

#include <cstdint>

#include "isobit/compute/reduce.hpp"
#include "isobit/reactor/solve/row.hpp"

namespace isobit::reactor {

/// The earlier steps that are mixed in. More save few iterations, and each costs 8 bytes an unknown.
inline constexpr int kHistory = 2;
/// Fluxes far below anything that matters may go on falling without being heeded.
inline constexpr double kFaintFlux = 1e-30;

/// One field of an iteration's state. Changes are small, so single precision holds them well enough.
struct History {
  double* values;            ///< after the latest step
  double* inputs;            ///< before it
  float* changes[kHistory];  ///< what earlier steps changed in the flux
  float* offsets[kHistory];  ///< their outputs less the present input
  std::int64_t layer_size;
  /// The share of each step's change that is left out.
  double damping;
  /// The flux below which changes count for less and less.
  double faint;

  /// Changes of the flux are relative, like differences of logarithms.
  ISOBIT_INLINE double change(std::int64_t index, double least = kFaintFlux) const {
    return (values[index] - inputs[index]) / (0.5 * (values[index] + inputs[index]) + least);
  }
};

struct Overlaps {
  double with_earlier[kHistory]{};
  double square = 0;
  double step_square = 0;  ///< of the difference of the last two outputs

  ISOBIT_INLINE friend Overlaps operator+(Overlaps a, const Overlaps& b) {
    for (int i = 0; i < kHistory; ++i) a.with_earlier[i] += b.with_earlier[i];
    a.square += b.square;
    a.step_square += b.step_square;
    return a;
  }
};

struct Compare {
  History history;

  ISOBIT_INLINE Overlaps operator()(int i, int layer, int) const {
    const std::int64_t index = layer * history.layer_size + i;
    const double change = history.change(index, history.faint);
    // Offsets are heeded as little as the changes.
    const double level = 0.5 * (history.values[index] + history.inputs[index]);
    const double offset =
        level > history.faint || history.faint == kFaintFlux ? history.offsets[0][index] : 0;
    const double step = (1 - history.damping) * change - offset;
    Overlaps terms{.square = change * change, .step_square = step * step};
    for (int slot = 0; slot < kHistory; ++slot)
      terms.with_earlier[slot] = change * history.changes[slot][index];
    return terms;
  }
};

struct LargestChange {
  History history;

  ISOBIT_INLINE Largest operator()(int i, int layer, int) const {
    const double change = history.change(layer * history.layer_size + i, history.faint);
    return {change < 0 ? -change : change};
  }
};

/// Moves the output towards earlier ones by their weights, and puts the latest step in the last slot.
template <bool kFlux>
struct Mix {
  History history;
  double weights[kHistory];

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    const std::int64_t index = layer * history.layer_size + i;
    const double value = history.values[index];
    const double change = kFlux ? history.change(index) : value - history.inputs[index];
    const double left_out = history.damping * change;
    double step = -left_out;
    for (int slot = 0; slot < kHistory; ++slot)
      step += weights[slot] * (history.offsets[slot][index] - change + left_out);
    // A relative step of 2 would be an infinite factor.
    step = step > 1.8 ? 1.8 : step;
    step = step < -1.8 ? -1.8 : step;
    for (int slot = 0; slot + 1 < kHistory; ++slot) {
      history.offsets[slot][index] = static_cast<float>(history.offsets[slot][index] - change - step);
    }
    history.offsets[kHistory - 1][index] = static_cast<float>(-step - left_out);
    if constexpr (kFlux)
      history.changes[kHistory - 1][index] = static_cast<float>(history.change(index, history.faint));
    history.values[index] = history.inputs[index] = value + (kFlux ? step * value / (1 - 0.5 * step) : step);
  }
};

}  // namespace isobit::reactor
