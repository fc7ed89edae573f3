#pragma once

#include "isobit/reactor/solve/level_view.hpp"

namespace isobit::reactor {

/// What a transient needs to know of a kind of cell.
struct Place {
  int material;  ///< negative outside the problem
  /// Whether rods cut it, so that its rodded part is weighted with the flux.
  int is_cut;
  double volume;
  /// Its height over the distance to the centre of the cell below and of that above; 0 if there is none.
  double reach[2];
};

/// A material's constants for one step, per volume.
struct Properties {
  double* data;
  int groups;
  int families;

  /// The values in a set of reactions: a row's block with its production, and then the heat, by group.
  ISOBIT_INLINE int reactions() const { return groups * (groups + 2); }
  ISOBIT_INLINE int size() const { return (4 + families) * groups + 2 * reactions() + 4 * families + 2; }

  ISOBIT_INLINE double* slowness() const { return data; }
  ISOBIT_INLINE double* heat() const { return data + groups; }
  /// The spectrum of the neutrons that a fission yields within the step, or at once if the fuel flows.
  ISOBIT_INLINE double* spectrum() const { return data + 2 * groups; }
  ISOBIT_INLINE double* whole_spectrum() const { return data + 3 * groups; }
  ISOBIT_INLINE double* delayed_spectrum(int family) const { return data + (4 + family) * groups; }
  /// The reactions with a rod less those without, and their change with the temperature.
  ISOBIT_INLINE double* rod() const { return delayed_spectrum(families); }
  ISOBIT_INLINE double* warmth() const { return rod() + reactions(); }
  ISOBIT_INLINE double* beta() const { return warmth() + reactions(); }
  ISOBIT_INLINE double* decay() const { return beta() + families; }
  /// 1 / (rate + decay), and the decay times that: the share of precursors that decay within the step.
  ISOBIT_INLINE double* life() const { return beta() + 2 * families; }
  ISOBIT_INLINE double* decayed() const { return beta() + 3 * families; }
  /// The share of the volume that is rodded, and how far the weighting by flux may replace it.
  ISOBIT_INLINE double& rodded() const { return beta()[4 * families]; }
  ISOBIT_INLINE double& trust() const { return beta()[4 * families + 1]; }
};

/// The core during a step, as kernels see it. A quantity's rate of change is `rate` times its new value, less
/// its "past", which the earlier states give.
struct CoreView {
  LevelView level;
  /// By kind of cell, like `places`: the static rows of the materials at this time.
  RowTable kinds;
  const Place* places;
  double* materials;
  int families;
  double rate;
  /// 1 / k_eff of the initial state, which makes that critical.
  double lambda;
  bool flows;

  // By cell, and then by group or family.
  const double* past_flux;
  double* precursors;  ///< their number in the cell
  const double* past_precursors;
  double* heats;  ///< the cell's power for a unit flux
  /// The rise in temperature, or null; and that for a unit of the solver's energy in a cm^3, over the rate.
  double* rises;
  const double* past_rises;
  double rise_for_power;
  double time_scale;  ///< 1 / rate, or 0 in the steady state
  double kelvin;
  double root_of_kelvin;  ///< negative if constants are linear in the temperature

  ISOBIT_INLINE const Place& place(int cell, int layer) const { return places[kinds.index(cell, layer)]; }
  template <int N>
  ISOBIT_INLINE Properties properties(const Place& place) const {
    Properties result{materials, level.groups<N>(), families};
    result.data += std::int64_t{place.material} * result.size();
    return result;
  }
};

}  // namespace isobit::reactor
