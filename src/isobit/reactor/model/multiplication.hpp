#pragma once

#include "isobit/reactor/model/material.hpp"

namespace isobit::reactor {

/// The k of an infinite medium that also leaks as this buckling says, besides its own.
double multiplication(const Material& material, double buckling = 0);

}  // namespace isobit::reactor
