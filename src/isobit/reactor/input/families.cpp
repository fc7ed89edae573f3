#include "isobit/reactor/input/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include "isobit/reactor/model/total.hpp"

namespace isobit::reactor {
namespace {

using Vector = std::vector<double>;

std::vector<Setting> by_family(const Setting& setting) {
  std::vector<Setting> items = listed(setting);
  if (items.empty() || items.size() > kMostFamilies)
    setting.fail(fmt::format("has {} values; give from 1 to {} families", items.size(), kMostFamilies));
  return items;
}

Vector read_spectrum(const Setting& setting, int groups) {
  Vector spectrum = non_negative_by_group(setting, groups);
  if (std::fabs(total(spectrum) - 1) > 0.01)
    setting.fail(fmt::format("a fission spectrum must add up to 1, not {:.6g}", total(spectrum)));
  return spectrum;
}

void require_families(const Setting& setting, std::size_t count, const Material& material) {
  if (count == material.beta.size()) return;
  setting.fail(fmt::format("is for {} famil{}, but beta has {}; give the same number", count,
                           count == 1 ? "y" : "ies", material.beta.size()));
}

// One spectrum will do for all families.
Vector read_delayed_spectra(const Setting& setting, const Material& material) {
  const bool nested = setting.is_array() && !setting.items().empty() && setting.items()[0].is_array();
  const std::vector<Setting> rows = nested ? setting.items() : std::vector(material.beta.size(), setting);
  require_families(setting, rows.size(), material);
  Vector spectra;
  for (const Setting& row : rows) {
    const Vector spectrum = read_spectrum(row, material.groups());
    spectra.insert(spectra.end(), spectrum.begin(), spectrum.end());
  }
  return spectra;
}

// Makes `chi` the spectrum of all fission neutrons, if it is not yet, and `prompt` its prompt part.
void split_spectrum(bool chi_is_prompt, Material& material) {
  const int groups = material.groups();
  material.prompt.resize(groups);
  for (int g = 0; g < groups; ++g) {
    double delayed = 0;
    for (int family = 0; family < material.families(); ++family)
      delayed += material.beta[family] * material.chi_delayed[family * groups + g];
    double& chi = material.chi[g];
    material.prompt[g] = chi_is_prompt ? (1 - total(material.beta)) * chi : std::max(chi - delayed, 0.0);
    // A library's tallies can put more delayed neutrons in a group than there are in all.
    if (chi_is_prompt || delayed > chi) chi = material.prompt[g] + delayed;
  }
}

// Returns whether there are delayed spectra. `own` is the lineage without a library.
bool read_kinetics(const Lineage& lineage, const Lineage& own, const Setting& kinetics, Material& material) {
  const auto find = [&](std::string_view key) {
    return own.find(key) || !kinetics.has(key) ? lineage.find(key) : kinetics.find(key);
  };
  // Families that the case gives need not be the library's, so its other data on them are of no use.
  const auto find_with_beta = [&](std::string_view key) {
    const bool given = own.find(key) || kinetics.has(key);
    return given || !(own.find("beta") || kinetics.has("beta")) ? find(key) : std::nullopt;
  };
  if (const auto velocity = find("velocity")) {
    for (const Setting& item : by_group(*velocity, material.groups()))
      material.velocity.push_back(item.positive());
  }
  if (const auto beta = find("beta")) {
    for (const Setting& item : by_family(*beta)) material.beta.push_back(item.non_negative());
    if (total(material.beta) >= 1) beta->fail("must add up to less than 1; it is a fraction, not pcm");
  }
  if (const auto decay = find_with_beta("decay")) {
    for (const Setting& item : by_family(*decay)) material.decay.push_back(item.positive());
    if (!material.beta.empty()) require_families(*decay, material.decay.size(), material);
  }
  const auto delayed = find_with_beta("chi_delayed");
  if (delayed && material.beta.empty() && material.fissions())
    delayed->fail("needs the delayed fraction; add beta to [kinetics]");
  if (delayed && !material.beta.empty()) material.chi_delayed = read_delayed_spectra(*delayed, material);
  if (material.beta.empty()) material.decay.clear();
  return delayed.has_value();
}

}  // namespace

void read_families(const Lineage& lineage, const Setting& kinetics, Material& material) {
  Lineage own = lineage;
  own.tables.resize(std::min(lineage.library, lineage.tables.size()), kinetics);
  const bool delayed = read_kinetics(lineage, own, kinetics, material);
  const int groups = material.groups();
  if (!material.fissions()) {
    material.prompt = material.chi = Vector(groups);
    return;
  }
  const auto chi = lineage.find("chi");
  if (!chi && groups > 1) lineage.tables[0].fail("it fissions, so it needs chi; add it");
  material.chi = chi ? read_spectrum(*chi, groups) : Vector{1};
  for (int family = 0; family < material.families() && !delayed; ++family)
    material.chi_delayed.insert(material.chi_delayed.end(), material.chi.begin(), material.chi.end());
  split_spectrum(delayed && own.find("chi"), material);
}

void fill_families(const Material& fuel, Material& material) {
  material.beta.resize(fuel.beta.size());
  for (const auto member : {&Material::decay, &Material::chi_delayed, &Material::velocity}) {
    Vector& values = material.*member;
    const Vector& given = fuel.*member;
    const std::size_t kept = std::min(values.size(), given.size());
    values.resize(given.size());
    std::copy(given.begin() + static_cast<std::ptrdiff_t>(kept), given.end(),
              values.begin() + static_cast<std::ptrdiff_t>(kept));
  }
}

}  // namespace isobit::reactor
