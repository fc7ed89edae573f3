#pragma once

#include <cmath>

#include "isobit/compute/reduce.hpp"
#include "isobit/reactor/kinetics/blend.hpp"
#include "isobit/reactor/kinetics/core_view.hpp"

namespace isobit::reactor {

/// A quantity summed over the core, and likewise how far each cell is from what the past foretold.
struct Foretold {
  double amount = 0;
  double miss = 0;

  ISOBIT_INLINE void add(double weight, double value, double foretold) {
    amount += weight * value;
    miss += weight * std::fabs(value - foretold);
  }
  ISOBIT_INLINE friend Foretold operator+(const Foretold& a, const Foretold& b) {
    return {a.amount + b.amount, a.miss + b.miss};
  }
};

struct StepSums {
  double power = 0;
  double fuel_volume = 0;
  /// Weighted with importance: the growth of neutrons and precursors less the source, the part of it that
  /// the flow brings, and all fission.
  double growth = 0;
  double carried = 0;
  double fission = 0;
  Foretold neutrons;
  Foretold precursors;  ///< those that decay within the step
  Foretold rises;       ///< by the volume of fuel
  Largest hottest;

  ISOBIT_INLINE friend StepSums operator+(const StepSums& a, const StepSums& b) {
    return {a.power + b.power,           a.fuel_volume + b.fuel_volume,
            a.growth + b.growth,         a.carried + b.carried,
            a.fission + b.fission,       a.neutrons + b.neutrons,
            a.precursors + b.precursors, a.rises + b.rises,
            a.hottest + b.hottest};
  }
};

/// Completes a step whose flux has converged: the precursors at rest, the power density, and the sums.
template <int N>
struct Conclude {
  CoreView core;
  const double* adjoint;  ///< with the slowest group first
  double* densities;
  Blend foretold_flux;
  Blend foretold_precursors;
  Blend foretold_rises;

  ISOBIT_INLINE StepSums operator()(int cell, int layer, int) const {
    StepSums sums;
    const Place& place = core.place(cell, layer);
    if (place.material < 0) return sums;
    const Properties material = core.properties<N>(place);
    const int groups = core.level.groups<N>();
    const std::int64_t index = core.level.index(cell, layer);
    const double* flux = core.level.at<N>(cell, layer);
    const double* importance = adjoint + index * groups + groups - 1;
    const double births = dot(core.level.rows.at<N>(cell, layer).production(), flux, groups);
    const double* sources = core.kinds.at<N>(cell, layer).source();
    for (int g = 0; g < groups; ++g) {
      const double weight = place.volume * material.slowness()[g];
      const double change = core.rate * flux[g] - core.past_flux[index * groups + g];
      sums.neutrons.add(weight, flux[g], foretold_flux[index * groups + g]);
      sums.growth += importance[-g] * (weight * change - sources[g]);
      sums.fission += importance[-g] * material.whole_spectrum()[g] * births;
    }
    for (int family = 0; family < core.families; ++family) {
      const std::int64_t at = index * core.families + family;
      const double past = core.past_precursors[at];
      if (!core.flows)
        core.precursors[at] = (material.beta()[family] * births + past) * material.life()[family];
      const double amount = core.precursors[at];
      sums.precursors.add(material.decayed()[family], amount, foretold_precursors[at]);
      double worth = 0;
      for (int g = 0; g < groups; ++g) worth += importance[-g] * material.delayed_spectrum(family)[g];
      const double change = core.rate * amount - past;
      sums.growth += worth * change;
      if (core.flows)
        sums.carried +=
            worth * (change - material.beta()[family] * births + material.decay()[family] * amount);
    }
    sums.power = dot(core.heats + index * groups, flux, groups);
    densities[index] = sums.power / place.volume;
    if (core.rises == nullptr) return sums;
    double& rise = core.rises[index];
    rise = core.time_scale * core.past_rises[index] + core.rise_for_power * densities[index];
    if (sums.power > 0) sums.fuel_volume = place.volume;
    sums.rises.add(sums.fuel_volume, rise, foretold_rises[index]);
    sums.hottest = {rise};
    return sums;
  }
};

}  // namespace isobit::reactor
