#pragma once

#include "isobit/advection/cell_kernels.hpp"

// Kernels that give the terms of a budget: decay, sources, and what crosses open ends.
namespace isobit::advection {

struct Reaction {
  double source = 0;
  double decay = 0;
  double unmet = 0;  ///< of a sink that found too little

  ISOBIT_INLINE friend Reaction operator+(const Reaction& a, const Reaction& b) {
    return {a.source + b.source, a.decay + b.decay, a.unmet + b.unmet};
  }
};

/// Decay, and then a source.
struct Change {
  double survival = 1;
  flow::Blend source;  ///< times its duration; without an array if there is none

  bool is_idle() const { return survival == 1 && source.first == nullptr; }
  ISOBIT_INLINE double added(std::int64_t index, double area) const {
    return source.first == nullptr ? 0 : source[index] * area;
  }
};

/// Changes the density. Tracers must come first.
struct React {
  Cells cells;
  bool non_negative;
  Change change;
  double* mass;

  struct Masses {
    double old;
    double left;  ///< after the decay
    double wanted;
    double changed;
  };

  ISOBIT_INLINE Masses masses_at(std::int64_t index, int row) const {
    const double left = mass[index] * change.survival;
    const double wanted = left + change.added(index, cells.area(row));
    return {mass[index], left, wanted, non_negative && wanted < 0 ? 0 : wanted};
  }

  ISOBIT_INLINE Reaction operator()(int i, int j, int k) const {
    const std::int64_t index = cells.extent.index(i, j, k);
    if (!cells.is_fluid(index)) return {};
    const auto [old, left, wanted, changed] = masses_at(index, j);
    mass[index] = changed;
    return {changed - left, old - left, changed - wanted};
  }
};

/// What React does without a source, and gives as `decay`. Unlike React, it vectorises.
struct Decay {
  Extent cells;
  double survival;
  double* mass;  ///< 0 in cells that are not fluid

  ISOBIT_INLINE double operator()(int i, int j, int k) const {
    const std::int64_t index = cells.index(i, j, k);
    const double old = mass[index];
    mass[index] = old * survival;
    return old - mass[index];
  }
};

struct TracerReaction {
  Reaction masses;
  Range ratios;

  ISOBIT_INLINE friend TracerReaction operator+(const TracerReaction& a, const TracerReaction& b) {
    return {a.masses + b.masses, a.ratios + b.ratios};
  }
};

/// Changes a tracer, whose carrier is about to change.
struct ReactTracer {
  React carrier;
  Change change;
  double* ratio;

  ISOBIT_INLINE TracerReaction operator()(int i, int j, int k) const {
    const std::int64_t index = carrier.cells.extent.index(i, j, k);
    if (!carrier.cells.is_fluid(index)) return {};
    const React::Masses mass = carrier.masses_at(index, j);
    const double old_ratio = ratio[index];
    const double ratio_left = old_ratio * change.survival;
    const double emitted = change.added(index, carrier.cells.area(j));
    // A trace of carrier cannot hold an emission: the ratio would overflow.
    const bool holds = mass.changed > 1e-100 * std::fabs(emitted);
    const double new_ratio = holds ? ratio_left + emitted / mass.changed : ratio_left;
    ratio[index] = new_ratio;
    const double left = mass.left * ratio_left;
    return {{mass.changed * new_ratio - left, mass.old * old_ratio - left, holds ? 0 : std::fabs(emitted)},
            Range::of(new_ratio)};
  }
};

/// Adds up exchanges and clears them.
struct CollectExchanges {
  Extent extent;
  int spacing;
  Exchange* exchanges;

  ISOBIT_INLINE Exchange operator()(int i, int j, int k) const {
    Exchange& exchange = exchanges[spacing * extent.index(i, j, k)];
    const Exchange found = exchange;
    if (found.in != 0 || found.out != 0) exchange = {};
    return found;
  }
};

}  // namespace isobit::advection
