#pragma once

#include <vector>

#include "isobit/reactor/solve/flux.hpp"

namespace isobit::reactor {

/// Integrals over a part of the core.
struct Totals {
  double volume = 0;
  double fuel_volume = 0;
  double flux = 0;  ///< of all groups
  double heat = 0;

  Totals& operator+=(const Totals& other);
  double power_density() const { return fuel_volume > 0 ? heat / fuel_volume : 0; }
};

/// A solution's integrals, in the units of its flux. Rates are neutrons a second.
struct Tally {
  Totals core;
  std::vector<Totals> map;  ///< by region of the map, over the whole height
  std::vector<Totals> regions;
  std::vector<Totals> layers;
  double production = 0;  ///< not divided by k_eff
  double source = 0;
  double absorption = 0;
  double leakage = 0;  ///< with that of the buckling

  /// By region of the map, with a mean of 1 over the fuel.
  std::vector<double> relative_power() const;
};

Tally tally(const Device& device, const Flux& flux);

}  // namespace isobit::reactor
