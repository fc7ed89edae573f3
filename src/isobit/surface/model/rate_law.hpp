#pragma once

#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"

namespace isobit::surface {

/// How interactions change a rate. Each keeps detailed balance between a step and its reverse.
enum class RateLaw : std::uint8_t {
  kInitialState,  ///< exp(E/kT), with E the pair energy of the changing sites beforehand
  kMetropolis,    ///< min(1, exp(-dE/kT))
  kGlauber,       ///< 1 / (1 + exp(dE/kT))
  kBep,           ///< none; the barrier follows the reaction energy (Bronsted, Evans, Polanyi)
};

/// An activation energy that follows the reaction energy. By default it is 0 whatever that is.
struct Barrier {
  /// On a lattice that holds nothing but the step's own molecules, before any bound.
  double height = 0;
  double slope = 0;
  /// The reaction energy on that lattice.
  double lone_change = 0;
  /// The part of the reaction energy that is not the lattice's, such as that of gases.
  double offset = 0;
  /// Whether it is kept from falling below 0 and below the reaction energy.
  bool bounded = false;

  ISOBIT_INLINE double at(double lattice_change) const {
    const double change = lattice_change + offset;
    const double energy = height + slope * (change - lone_change);
    if (!bounded) return energy;
    const double least = change > 0 ? change : 0;
    return energy > least ? energy : least;
  }
  /// On a lattice that holds nothing else.
  ISOBIT_INLINE double alone() const { return at(lone_change - offset); }
};

/// The factor on a rate, from the law's Boltzmann factor. It never falls as that grows.
ISOBIT_INLINE double rate_factor(RateLaw law, double boltzmann) {
  if (law == RateLaw::kGlauber) return boltzmann / (1 + boltzmann);
  return law == RateLaw::kMetropolis && boltzmann > 1 ? 1 : boltzmann;
}

}  // namespace isobit::surface
