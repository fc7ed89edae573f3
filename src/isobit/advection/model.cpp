#include "isobit/advection/model.hpp"

#include <algorithm>
#include <cmath>

namespace isobit::advection {

bool Model::has_sources() const {
  return std::ranges::any_of(quantities,
                             [](const Quantity& quantity) { return quantity.source.has_value(); });
}

bool Model::has_open_boundary() const {
  return masked.open ||
         std::ranges::any_of(ends, [](const auto& pair) { return pair[0].open || pair[1].open; });
}

double Model::halo_for(double courant) const {
  // Interpolation can overshoot a speed. A cell also needs the cut of the face before its own, and a tracer
  // needs the density to have made that cut as one of its own.
  constexpr double kOvershoot = 1.3;
  const int stencil = order / 2;
  return std::floor(kOvershoot * courant) + 1 + stencil + (has_tracers() ? 2 : 1);
}

}  // namespace isobit::advection
