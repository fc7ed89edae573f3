#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isobit/reactor/import/libraries.hpp"
#include "isobit/reactor/import/openmc_library.hpp"
#include "isobit/reactor/model/material.hpp"
#include "isobit/reactor/model/total.hpp"

namespace isobit::reactor {
namespace {

using Vector = std::vector<double>;

constexpr double kJoulesPerElectronVolt = 1.602176634e-19;

// One spectrum for all groups: that of the material's own infinite medium, which keeps its k-infinity.
// Returns that medium's flux.
Vector split_production(const Vector& production, Material& material) {
  const int groups = material.groups();
  for (int from = 0; from < groups; ++from) {
    const auto row = production.begin() + from * groups;
    material.nu_fission[from] = std::accumulate(row, row + groups, 0.0);
  }
  Vector flux(groups, 1);
  for (int pass = 0; pass < 4 && material.fissions(); ++pass) {
    double born = 0;
    Vector chi(groups);
    for (int from = 0; from < groups; ++from) {
      born += flux[from] * material.nu_fission[from];
      for (int to = 0; to < groups; ++to) chi[to] += flux[from] * production[from * groups + to];
    }
    if (!(born > 0 && std::isfinite(born))) break;
    for (double& share : chi) share /= born;
    flux = material.chi = chi;
    material.losses(0).solve(flux);
    for (double& value : flux) value = std::fabs(value);
  }
  return flux;
}

// What the file lacks or has not sampled is left out, since steady states do without it.
void set_kinetics(const OpenmcData& data, const Vector& flux, const Material& medium, Value& material) {
  if (!data.slowness.empty() && std::ranges::min(data.slowness) > 0) {
    Vector velocity = data.slowness;
    for (double& value : velocity) value = 1 / value;
    material["velocity"] = velocity;
  }
  const std::size_t groups = flux.size();
  const double born = std::inner_product(flux.begin(), flux.end(), medium.nu_fission.begin(), 0.0);
  if (data.delayed.empty() || !(born > 0 && std::isfinite(born))) return;
  Vector beta;
  Value spectra = Value::array();
  for (std::size_t first = 0; first < data.delayed.size(); first += groups * groups) {
    Vector spectrum(groups);
    for (std::size_t i = 0; i < groups * groups; ++i)
      spectrum[i % groups] += flux[i / groups] * data.delayed[first + i];
    const double late = total(spectrum);
    for (double& share : spectrum) share /= late;
    beta.push_back(late / born);
    spectra.push_back(late > 0 ? spectrum : medium.chi);
  }
  material["beta"] = beta;
  if (data.has_delayed_spectra) material["chi_delayed"] = spectra;
  if (data.decay.size() == beta.size() && std::ranges::min(data.decay) > 0) material["decay"] = data.decay;
}

}  // namespace

Value read_openmc(const Setting& table, std::vector<std::string>& notes) {
  table.allow_only({"file", "name", "temperature"});
  OpenmcData data = read_openmc_library(table);
  const int groups = static_cast<int>(data.transport.size());
  const Vector zeros(groups);
  Material medium{.diffusion = zeros,
                  .absorption = data.absorption,
                  .nu_fission = zeros,
                  .chi = zeros,
                  .buckling = zeros,
                  .scatter = Matrix(groups)};
  Value material;
  material["scatter"] = Value::array();
  for (int from = 0; from < groups; ++from) {
    const auto row = data.scatter.begin() + from * groups;
    material["scatter"].push_back(Vector(row, row + groups));
    for (int to = 0; to < groups; ++to) medium.scatter(from, to) = to == from ? 0 : row[to];
  }
  set_kinetics(data, split_production(data.production, medium), medium, material);
  material["transport"] = data.transport;
  material["absorption"] = data.absorption;
  material["nu_fission"] = medium.nu_fission;
  material["chi"] = medium.chi;
  for (double& heat : data.kappa_fission) heat *= kJoulesPerElectronVolt;
  if (!data.kappa_fission.empty()) {
    material["kappa_fission"] = data.kappa_fission;
  } else if (!data.fission.empty()) {
    material["fission"] = data.fission;
  }
  if (!data.has_first_moment) {
    notes.push_back(
        fmt::format("OpenMC's \"{}\" has no first scattering moment, so D is 1 / (3 total); that is right "
                    "only if the library was transport-corrected",
                    data.name));
  }
  return material;
}

}  // namespace isobit::reactor
