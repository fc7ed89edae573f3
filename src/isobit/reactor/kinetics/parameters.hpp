#pragma once

#include "isobit/io/value.hpp"
#include "isobit/reactor/solve/flux.hpp"

namespace isobit::reactor {

/// The effective delayed fraction, in all and by family, and the generation time, of a fundamental mode at
/// rest and its adjoint. What the model lacks the data for is left out.
void report_kinetics_parameters(const Flux& mode, const Flux& adjoint, Value& summary);

}  // namespace isobit::reactor
