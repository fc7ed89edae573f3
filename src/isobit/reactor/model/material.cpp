#include "isobit/reactor/model/material.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isobit::reactor {
namespace {

bool any_positive(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return value > 0; });
}

void blend(std::vector<double>& values, const std::vector<double>& others, double share) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += share * (others[i] - values[i]);
}

}  // namespace

double Material::removal(int group) const {
  double total = absorption[group] + diffusion[group] * buckling[group];
  for (int to = 0; to < groups(); ++to) total += scatter(group, to);
  return total;
}

bool Material::fissions() const { return any_positive(nu_fission); }
bool Material::heats() const { return any_positive(heat); }
bool Material::emits() const { return any_positive(source); }

Matrix Material::losses(double lambda) const {
  Matrix matrix(groups());
  for (int to = 0; to < groups(); ++to) {
    for (int from = 0; from < groups(); ++from) {
      matrix(to, from) = -scatter(from, to) - lambda * chi[to] * nu_fission[from];
    }
    matrix(to, to) += removal(to);
  }
  return matrix;
}

Material mixture(const Material& a, const Material& b, double share) {
  if (share == 0) return a;
  if (share == 1) return b;
  Material mixed = a;
  for (const auto member :
       {&Material::absorption, &Material::nu_fission, &Material::heat, &Material::buckling, &Material::source,
        &Material::discontinuity, &Material::velocity})
    blend(mixed.*member, b.*member, share);
  const double chi_share = a.fissions() == b.fissions() ? share : static_cast<double>(b.fissions());
  for (int g = 0; g < a.groups(); ++g) {
    mixed.diffusion[g] = 1 / ((1 - share) / a.diffusion[g] + share / b.diffusion[g]);
  }
  for (const auto member :
       {&Material::chi, &Material::prompt, &Material::beta, &Material::decay, &Material::chi_delayed})
    blend(mixed.*member, b.*member, chi_share);
  mixed.scatter.add(a.scatter, -share);
  mixed.scatter.add(b.scatter, share);
  return mixed;
}

Material adjoint_of(const Material& material) {
  Material adjoint = material;
  std::swap(adjoint.chi, adjoint.nu_fission);
  const int last = material.groups() - 1;
  for (int g = 0; g <= last; ++g) {
    adjoint.source[g] = 0;
    for (int h = 0; h <= last; ++h) {
      adjoint.scatter(last - h, last - g) = material.scatter(g, h);
      // Removal must stay what it was.
      adjoint.absorption[g] += material.scatter(g, h) - material.scatter(h, g);
    }
    for (int face = 0; face < kFaces; ++face) {
      adjoint.discontinuity[face * (last + 1) + last - g] = material.discontinuity[face * (last + 1) + g];
    }
  }
  for (const auto member : {&Material::diffusion, &Material::absorption, &Material::nu_fission,
                            &Material::chi, &Material::heat, &Material::buckling}) {
    std::ranges::reverse(adjoint.*member);
  }
  return adjoint;
}

double migration_length(const Material& material) {
  std::vector<double> flux = material.fissions() ? material.chi : material.source;
  if (!any_positive(flux)) flux[0] = 1;
  double born = 0;
  for (const double share : flux) born += share;
  material.losses(0).solve(flux);
  double spread = 0;
  for (int g = 0; g < material.groups(); ++g) spread += material.diffusion[g] * flux[g];
  return spread > 0 ? std::sqrt(spread / born) : std::numeric_limits<double>::infinity();
}

}  // namespace isobit::reactor
