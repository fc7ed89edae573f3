#pragma once

#include <cstdint>

#include "isobit/compute/reduce.hpp"
#include "isobit/reactor/solve/row.hpp"

namespace isobit::reactor {

/// The earlier steps that are mixed in. More save few iterations, and each costs 8 bytes an unknown.
inline constexpr int kHistory = 2;

/// One field of an iteration's state. Changes are small, so single precision holds them well enough.
struct History {
  double* values;            ///< after the latest step
  double* inputs;            ///< before it
  float* changes[kHistory];  ///< what earlier steps changed
  float* offsets[kHistory];  ///< their outputs less the present input
  std::int64_t layer_size;
  /// 1 for fluxes, whose changes are relative, like differences of logarithms; otherwise 0.
  double relative;
  /// Unless it is 0: the flux below which changes count for less and less.
  double faint;
  const double* flux;
  int groups;
  int per_cell;

  ISOBIT_INLINE double heed(std::int64_t index) const {
    if (faint == 0) return 1;
    const double own = flux[index / per_cell * groups + index % groups];
    return own / (own + faint);
  }

  ISOBIT_INLINE double change(std::int64_t index) const {
    const double sum = values[index] + inputs[index];
    // Fluxes far below anything that matters may go on falling without being heeded.
    return (values[index] - inputs[index]) / (0.5 * relative * sum + (1 - relative + 1e-30));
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
    const double change = history.change(index);
    const double step = change - history.offsets[0][index];
    const double heed = history.heed(index);
    const double heeded = heed * heed * change;
    Overlaps terms{.square = heeded * change, .step_square = heed * heed * step * step};
    for (int slot = 0; slot < kHistory; ++slot)
      terms.with_earlier[slot] = heeded * history.changes[slot][index];
    return terms;
  }
};

struct LargestChange {
  History history;

  ISOBIT_INLINE Largest operator()(int i, int layer, int) const {
    const std::int64_t index = layer * history.layer_size + i;
    const double change = history.heed(index) * history.change(index);
    return {change < 0 ? -change : change};
  }
};

/// Moves the output towards earlier ones by their weights, and puts the latest step in the last slot.
struct Mix {
  History history;
  double weights[kHistory];
  /// The share of the mixed change that is taken back.
  double damping;

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    const std::int64_t index = layer * history.layer_size + i;
    const double change = history.change(index);
    double step = 0;
    for (int slot = 0; slot < kHistory; ++slot)
      step += weights[slot] * (history.offsets[slot][index] - change);
    if (damping > 0) {
      double mixed = change;
      for (int slot = 0; slot < kHistory; ++slot)
        mixed += weights[slot] * (history.changes[slot][index] - change);
      step -= damping * mixed;
    }
    // A relative step of 2 would be an infinite factor.
    step = step > 1.8 ? 1.8 : step;
    step = step < -1.8 ? -1.8 : step;
    for (int slot = 0; slot + 1 < kHistory; ++slot) {
      history.offsets[slot][index] = static_cast<float>(history.offsets[slot][index] - change - step);
    }
    history.offsets[kHistory - 1][index] = static_cast<float>(-step);
    history.changes[kHistory - 1][index] = static_cast<float>(change);
    const double value = history.values[index];
    const double size = history.relative * value + (1 - history.relative);
    const double mixed = value + step * size / (1 - 0.5 * history.relative * step);
    history.values[index] = mixed;
    history.inputs[index] = mixed;
  }
};

}  // namespace isobit::reactor
