#include "isobit/surface/reading/conditions_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/formula/suggestion.hpp"
#include "isobit/surface/model/gases.hpp"
#include "isobit/surface/reading/exclusive_keys.hpp"
#include "isobit/surface/reading/species_reader.hpp"

namespace isobit::surface {
namespace {

Conditions read_conditions(const Setting& root) {
  const Setting table = root.section("conditions");
  table.allow_only({"temperature", "kT", "ramp"});
  Conditions conditions{.ramp = table.get("ramp", 0).number()};
  if (table.has("temperature")) {
    refuse_beside(table, "temperature", {"kT"});
    conditions.temperature = table["temperature"].positive();
    conditions.thermal_energy = kBoltzmann * conditions.temperature;
  } else if (table.has("ramp")) {
    table["ramp"].fail("needs the `temperature` that it starts from, in K");
  } else if (table.has("kT")) {
    conditions.thermal_energy = table["kT"].positive();
  }
  const auto end = root.section("run").find("time");
  if (conditions.ramp < 0 && !(end && conditions.temperature_at(end->positive()) > 0)) {
    table["ramp"].fail(fmt::format("reaches 0 K at time {:.6g}; give a run.time before that",
                                   -conditions.temperature / conditions.ramp));
  }
  return conditions;
}

// The names that the starting temperature is given by, and the parameters that are made from those.
std::vector<std::string> heated_parameters(const Setting& root) {
  const Setting temperature = root["conditions"]["temperature"];
  std::vector<std::string> heated =
      temperature.is_text() ? names_in(temperature.text()) : std::vector<std::string>{};
  std::map<std::string, std::vector<std::string>> users;
  for (const Setting& parameter : root.section("parameters").entries()) {
    if (!parameter.is_text()) continue;
    for (const std::string& used : names_in(parameter.text())) users[used].push_back(parameter.name());
  }
  for (std::size_t next = 0; next < heated.size(); ++next) {
    const auto found = users.extract(heated[next]);
    if (found) heated.insert(heated.end(), found.mapped().begin(), found.mapped().end());
  }
  return heated;
}

}  // namespace

Surroundings::Surroundings(const Setting& root, Model& model)
    : root_(root), conditions_(read_conditions(root)) {
  model.conditions = conditions_;
  for (const Setting& gas : root.section("gas").entries()) {
    gas.allow_only({"pressure", "energy", "mass"});
    add_gas(model, gas.name(), gas);
    gas.get("pressure", 0).non_negative();
    gas.get("energy", 0).number();
    gas.get("mass", 1).positive();
  }
  read_potentials(root.section("chemical_potential"));
  if (conditions_.ramp != 0) heated_ = heated_parameters(root);
}

void Surroundings::read_potentials(const Setting& table) {
  constexpr std::size_t kMostPotentials = 16;
  for (const Setting& entry : table.entries()) {
    entry.allow_only({"gas", "pressure"});
    if (potentials_.size() == kMostPotentials)
      entry.fail(fmt::format("there may be {} of these at most", kMostPotentials));
    if (conditions_.ramp != 0) entry.fail("would not follow the ramp; give prefactors and barriers instead");
    const std::size_t gas = entry["gas"].choice(tabulated_gases());
    const double kelvin = temperature(entry);
    if (kelvin > kHottestTabulated)
      entry.fail(fmt::format("the table ends at {} K, below {} K", kHottestTabulated, kelvin));
    constexpr double kBoltzmannOfKmcos = 8.6173324e-5;
    potential_names_.push_back(entry.name());
    potentials_.push_back(standard_potential(gas, kelvin) +
                          kBoltzmannOfKmcos * kelvin * isobit::log(entry["pressure"].positive()));
  }
}

double Surroundings::thermal_energy(const Setting& user) const {
  if (conditions_.thermal_energy > 0) return conditions_.thermal_energy;
  user.fail(
      "needs a temperature; under [conditions], give `temperature` in K for energies in eV, or `kT` in "
      "the energies' own unit");
}

double Surroundings::temperature(const Setting& user) const {
  if (conditions_.temperature == 0)
    user.fail("needs a temperature; under [conditions], give `temperature` in K");
  return conditions_.temperature;
}

Setting Surroundings::gas(const std::string& name, const Setting& user) const {
  const Setting gases = root_.section("gas");
  if (root_.has("gas") && !gases.has(name))
    user.fail(fmt::format("{}(g) is not under [gas]; {}", name, suggestion(name, gases.value().keys())));
  return gases.section(name);
}

double Surroundings::pressures(const std::vector<std::string>& names, const Setting& user) const {
  double product = 1;
  for (const std::string& name : names) {
    const Setting table = gas(name, user);
    if (root_.has("gas") && !table.has("pressure"))
      table.fail("a step takes this gas up, so give its `pressure` in bar, or 0 if there is none");
    const Setting pressure = table.get("pressure", 1);
    product *= pressure.non_negative();
  }
  return product;
}

void Surroundings::require_constant(const Setting& setting) const {
  if (heated_.empty() || !setting.is_text()) return;
  for (const std::string& name : names_in(setting.text())) {
    if (std::ranges::count(heated_, name) == 0) continue;
    setting.fail(fmt::format(
        "\"{}\" keeps its value at the starting temperature, and would not follow the ramp; give the step "
        "a `prefactor`, a `barrier` and a `temperature_exponent` that are free of it",
        name));
  }
}

Formula Surroundings::formula(const Setting& setting, std::vector<std::string> counts) const {
  counts.insert(counts.end(), potential_names_.begin(), potential_names_.end());
  Formula formula = setting.formula(counts);
  require_constant(setting);
  return formula;
}

double Surroundings::evaluate(const Setting& setting, const Formula& formula, std::vector<double> counts,
                              bool is_rate) const {
  counts.insert(counts.end(), potentials_.begin(), potentials_.end());
  const double value = formula.evaluate(counts);
  if (!std::isfinite(value))
    setting.fail(
        fmt::format("must be a finite number, not {}", std::isnan(value) ? "nan" : "an infinite one"));
  if (is_rate && value < 0) setting.fail(fmt::format("must be 0 or more, not negative ({})", value));
  return is_rate ? std::fabs(value) : value;
}

double Surroundings::number(const Setting& setting, bool is_rate) const {
  return evaluate(setting, formula(setting, {}), {}, is_rate);
}

Stiffness read_stiffness(const Setting& table) {
  table.allow_only({"check_every", "min_separation", "max_separation", "tolerance", "min_events",
                    "upscaling_factor", "upscaling_limit", "downscaling_limit"});
  Stiffness stiffness;
  const auto read_factor = [&](const char* key, double& factor, double least) {
    const Setting setting = table.get(key, std::max(factor, least));
    factor = setting.number();
    if (factor < least) setting.fail(fmt::format("must be {} or more, not {}", least, factor));
  };
  stiffness.check_every = table.get("check_every", stiffness.check_every).integer(1);
  stiffness.min_events = table.get("min_events", stiffness.min_events).integer(0);
  read_factor("min_separation", stiffness.min_separation, 1);
  stiffness.max_separation = 2 * stiffness.min_separation;
  read_factor("max_separation", stiffness.max_separation, stiffness.min_separation);
  read_factor("upscaling_factor", stiffness.upscaling_factor, 1);
  read_factor("upscaling_limit", stiffness.upscaling_limit, 1);
  read_factor("downscaling_limit", stiffness.downscaling_limit, 1);
  const Setting tolerance = table.get("tolerance", stiffness.tolerance);
  stiffness.tolerance = tolerance.positive();
  if (stiffness.tolerance >= 0.5) tolerance.fail("is a distance from 1/2, and must be below 0.5");
  return stiffness;
}

}  // namespace isobit::surface
