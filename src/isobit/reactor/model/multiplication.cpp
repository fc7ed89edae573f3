#include "isobit/reactor/model/multiplication.hpp"

#include <numeric>
#include <utility>

namespace isobit::reactor {

double multiplication(const Material& material, double buckling) {
  Matrix losses = material.losses(0);
  for (int g = 0; g < losses.size(); ++g) losses(g, g) += material.diffusion[g] * buckling;
  std::vector<double> flux = material.chi;
  std::move(losses).solve(flux);
  return std::inner_product(flux.begin(), flux.end(), material.nu_fission.begin(), 0.0);
}

}  // namespace isobit::reactor
