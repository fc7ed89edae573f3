#pragma once

#include <cmath>

#include "isobit/compute/reduce.hpp"
#include "isobit/reactor/kinetics/core_view.hpp"

namespace isobit::reactor {

/// A weighted sum of a field's last states.
struct Blend {
  const double* states[3];
  double weights[3];

  ISOBIT_INLINE double operator[](std::int64_t index) const {
    return weights[0] * states[0][index] + weights[1] * states[1][index] + weights[2] * states[2][index];
  }
};

/// Stores a blend, and at least `least` times the newest state unless `least` is negative.
struct StoreBlend {
  Blend blend;
  double* values;
  std::int64_t layer_size;
  double least;

  ISOBIT_INLINE void operator()(int i, int layer, int) const {
    const std::int64_t index = layer * layer_size + i;
    const double value = blend[index];
    const double bound = least < 0 ? value : least * blend.states[0][index];
    values[index] = value < bound ? bound : value;
  }
};

/// Makes each cell's row for an implicit step, from the present flux where that matters.
template <int N>
struct Assemble {
  CoreView core;
  /// Whether the kinds' rows hold the leakage. If not, the nodal method adds it and factors the row.
  bool coupled;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    const Place& place = core.place(cell, layer);
    const Row<N> kind = core.kinds.at<N>(cell, layer);
    const Row<N> row = core.level.rows.at<N>(cell, layer);
    const int groups = row.groups();
    for (int i = 0; i < (groups + 3) * groups; ++i) row.data[i] = kind.data[i];
    for (int i = 0; coupled && i < core.level.sides() * groups; ++i) row.inflow(0)[i] = kind.inflow(0)[i];
    if (place.material >= 0) react(place, row, cell, layer);
    if (coupled) row.factor();
  }

  ISOBIT_INLINE void react(const Place& place, const Row<N>& row, int cell, int layer) const {
    const Properties material = core.properties<N>(place);
    const std::int64_t index = core.level.index(cell, layer);
    const int groups = row.groups();
    const double* flux = core.level.at<N>(cell, layer);
    double* heats = core.heats + index * groups;
    for (int g = 0; g < groups; ++g) heats[g] = place.volume * material.heat()[g];
    for (int g = 0; place.is_cut != 0 && g < groups; ++g)
      add(material.rod(), g, place.volume * extra_rod(place, material, cell, layer, g), row, heats);
    if (core.rises != nullptr) {
      const double warmth = place.volume * warm(place, material, heats, flux, index);
      for (int g = 0; g < groups; ++g) add(material.warmth(), g, warmth, row, heats);
    }
    for (int g = 0; g < groups; ++g) {
      const double neutrons = place.volume * material.slowness()[g];
      row.block(g)[g] += core.rate * neutrons;
      row.production()[g] *= core.lambda;
      row.spectrum()[g] = material.spectrum()[g];
      row.source()[g] += neutrons * core.past_flux[index * groups + g];
    }
    if (core.flows) return emit_flowing(material, row, dot(row.production(), flux, groups), index);
    const double* past = core.past_precursors + index * core.families;
    Work<N> source(row.source());
    for (int g = 0; g < groups; g += Pack<N>::kSize) {
      Pack<N> sum = Pack<N>::load(row.source() + g);
      for (int family = 0; family < core.families; ++family)
        sum +=
            material.decayed()[family] * past[family] * Pack<N>::load(material.delayed_spectrum(family) + g);
      source.set(g, sum);
    }
    source.finish();
  }

  // Flowing precursors lag an iteration behind. The share of them that was born within the step is made to
  // follow the cell's fission, so that the power of a long step need not creep to its value.
  ISOBIT_INLINE void emit_flowing(const Properties& material, const Row<N>& row, double births,
                                  std::int64_t index) const {
    constexpr double kMostPerBirth = 0.02;
    for (int family = 0; family < core.families; ++family) {
      const double emitted = material.decay()[family] * core.precursors[index * core.families + family];
      double per_birth = births > 0 ? material.decayed()[family] * emitted / births : 0;
      per_birth = per_birth < kMostPerBirth ? per_birth : kMostPerBirth;
      for (int g = 0; g < row.groups(); ++g) {
        row.spectrum()[g] += per_birth * material.delayed_spectrum(family)[g];
        row.source()[g] += (emitted - per_birth * births) * material.delayed_spectrum(family)[g];
      }
    }
  }

  // Each part of a cut cell has a flux between the cell's mean and that of the neighbour which it touches.
  // The worth of a further cm is then the same on both sides of a cell's face, so the curve has no cusps.
  ISOBIT_INLINE double extra_rod(const Place& place, const Properties& material, int cell, int layer,
                                 int g) const {
    const double flux = core.level.at<N>(cell, layer)[g];
    const auto beside = [&](int side) {
      const double other = core.level.at<N>(cell, layer + (2 * side - 1) * core.level.rise)[g];
      const double value = flux + place.reach[side] * (other - flux);
      return value > 0.1 * flux ? value : 0.1 * flux;
    };
    const double share = material.rodded();
    const double rodded = share * (share * flux + (1 - share) * beside(1));
    const double open = (1 - share) * ((1 - share) * flux + share * beside(0));
    return material.trust() * (rodded / (rodded + open) - share);
  }

  ISOBIT_INLINE double departure(double rise) const {
    return core.root_of_kelvin < 0 ? rise : std::sqrt(core.kelvin + rise) - core.root_of_kelvin;
  }

  // Sets the temperature that the present flux leads to, and returns its departure from the initial one.
  ISOBIT_INLINE double warm(const Place& place, const Properties& material, const double* heats,
                            const double* flux, std::int64_t index) const {
    const int groups = core.level.groups<N>();
    const double* changes = material.warmth() + (groups + 1) * groups;
    const double density =
        dot(heats, flux, groups) / place.volume + departure(core.rises[index]) * dot(changes, flux, groups);
    core.rises[index] =
        core.time_scale * core.past_rises[index] + core.rise_for_power * (density > 0 ? density : 0);
    return departure(core.rises[index]);
  }

  // Adds a multiple of the reactions of group g. Only the removal may go below zero.
  ISOBIT_INLINE static void add(const double* reactions, int g, double amount, const Row<N>& row,
                                double* heats) {
    const int groups = row.groups();
    const auto raise = [&](double& value, double change) {
      value += amount * change;
      value = value > 0 ? value : 0;
    };
    for (int to = 0; to < groups; ++to) {
      if (to != g) raise(row.block(g)[to], reactions[g * groups + to]);
    }
    row.block(g)[g] += amount * reactions[g * groups + g];
    raise(row.production()[g], reactions[groups * groups + g]);
    raise(heats[g], reactions[(groups + 1) * groups + g]);
  }
};

/// What is added to each family in a second, with its past: the source of its drift.
struct Births {
  CoreView core;
  double* sources;

  ISOBIT_INLINE void operator()(int cell, int layer, int) const {
    const Place& place = core.place(cell, layer);
    if (place.material < 0) return;
    const Row<0> row = core.level.rows.at<0>(cell, layer);
    const double births = dot(row.production(), core.level.at<0>(cell, layer), row.groups());
    const std::int64_t first = core.level.index(cell, layer) * core.families;
    for (int family = 0; family < core.families; ++family)
      sources[first + family] =
          core.properties<0>(place).beta()[family] * births + core.past_precursors[first + family];
  }
};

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
