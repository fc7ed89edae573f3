#pragma once

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::surface {

/// The logarithm of a prefactor at a temperature, up to a constant, from the six of Reaction::drift.
ISOBIT_INLINE double drift_exponent(const double* terms, double t) {
  return terms[0] * isobit::log(t) + terms[1] / t +
         t * (terms[2] + t * (terms[3] + t * (terms[4] + t * terms[5])));
}

}  // namespace isobit::surface
