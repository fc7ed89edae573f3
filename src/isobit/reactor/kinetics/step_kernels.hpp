#pragma once

#include <cmath>

#include "isobit/reactor/kinetics/core_view.hpp"

namespace isobit::reactor {

/// Makes each cell's row for an implicit step, from the present flux where that matters.
template <int N>
struct Assemble {
  CoreView core;
  /// Whether the kinds' rows hold the leakage. If not, the nodal method adds it and factors the row.
  bool coupled;

  ISOBIT_INLINE void operator()(int cell, int layer) const {
    const Place& place = core.place(cell, layer);
    const Row<N> kind = core.kinds.at<N>(cell, layer);
    const Row<N> row = core.level.rows.at<N>(cell, layer);
    row.copy_reactions(kind);
    for (int side = 0; coupled && side < row.sides; ++side)
      row.each([&](auto g) { g.set(row.inflow(side), g.of(kind.inflow(side))); });
    row.sync();
    if (place.material >= 0 && row.leads()) react(place, row, cell, layer);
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
    const double* past = core.past_precursors + index * core.families;
    row.every([&](auto g) {
      const auto neutrons = place.volume * g.of(material.slowness());
      row.set_diagonal(g, row.diagonal(g) + core.rate * neutrons);
      g.set(row.production(), core.lambda * g.of(row.production()));
      g.set(row.spectrum(), g.of(material.spectrum()));
      auto source = g.of(row.source()) + neutrons * g.of(core.past_flux + index * groups);
      for (int family = 0; family < core.families && !core.flows; ++family)
        source += material.decayed()[family] * past[family] * g.of(material.delayed_spectrum(family));
      g.set(row.source(), source);
    });
    if (core.flows) emit_flowing(material, row, dot(row.production(), flux, groups), index);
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

}  // namespace isobit::reactor
