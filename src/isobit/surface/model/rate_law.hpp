#pragma once

#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"

namespace isobit::surface {

/// How interactions change a rate. Each keeps detailed balance between a step and its reverse.
enum class RateLaw : std::uint8_t {
  kInitialState,  ///< exp(E/kT), with E the pair energy of the changing sites beforehand
  kMetropolis,    ///< min(1, exp(-dE/kT))
  kGlauber,       ///< 1 / (1 + exp(dE/kT))
};

/// The factor on a rate, from the law's Boltzmann factor. It never falls as that grows.
ISOBIT_INLINE double rate_factor(RateLaw law, double boltzmann) {
  if (law == RateLaw::kGlauber) return boltzmann / (1 + boltzmann);
  return law == RateLaw::kMetropolis && boltzmann > 1 ? 1 : boltzmann;
}

}  // namespace isobit::surface
