#include "isobit/surface/reading/rate_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "isobit/surface/model/drift.hpp"
#include "isobit/surface/model/gases.hpp"
#include "isobit/surface/reading/bystander_reader.hpp"
#include "isobit/surface/reading/exclusive_keys.hpp"

namespace isobit::surface {
namespace {

// A factor on a rate at the starting temperature, and how its logarithm changes from there.
struct Prefactor {
  double value = 0;
  std::array<double, 6> drift{};
};

// A number, or the seven of exp(-(a1 ln T + a2 / T + a3 + a4 T + a5 T^2 + a6 T^3 + a7 T^4)).
Prefactor read_fit(const RateSource& source, const Setting& setting) {
  if (!setting.is_array()) return {source.surroundings.number(setting, true)};
  setting.items(7);
  const std::vector<double> a = setting.numbers();
  const std::array drift{-a[0], -a[1], -a[3], -a[4], -a[5], -a[6]};
  return {isobit::exp(drift_exponent(drift.data(), source.surroundings.temperature(setting)) - a[2]), drift};
}

// Per bar: the molecules of an ideal gas that hit an area in unit time, and stick.
Prefactor read_collisions(const RateSource& source) {
  constexpr double kJoulesPerKelvin = 1.380649e-23;
  constexpr double kDalton = 1.66053906660e-27;         // kg
  constexpr double kBarOnSquareAngstrom = 1e5 * 1e-20;  // N
  const Setting sticking = source.table["sticking"];
  const std::vector<std::string>& gases = source.equation.left.gas;
  if (gases.size() != 1) sticking.fail("needs an equation with one gas molecule on its left");
  const Setting gas = source.surroundings.gas(gases[0], sticking);
  if (!gas.has("pressure")) sticking.fail(fmt::format("needs a `pressure` in bar under [gas.{}]", gases[0]));
  const std::optional<double> mass = gas.has("mass") ? gas["mass"].positive() : molar_mass(gases[0]);
  if (!mass) gas.fail("its name is not a chemical formula, so give its `mass` in g/mol");
  const double share = source.surroundings.number(sticking, true);
  if (share > 1) sticking.fail("is a probability, and must be from 0 to 1");
  const double energy = kJoulesPerKelvin * source.surroundings.temperature(sticking);
  return {share * source.table["area"].positive() * kBarOnSquareAngstrom /
              std::sqrt(2 * std::numbers::pi * *mass * kDalton * energy),
          {-0.5}};
}

// `way` is "" or "reverse_", and `gases` are those that this direction takes up.
Prefactor read_prefactor(const RateSource& source, const std::string& way,
                         const std::vector<std::string>& gases) {
  constexpr double kPlanck = 6.62607015e-34 / 1.602176634e-19;  // eV s
  const Setting& table = source.table;
  if (way.empty() && table.has("sticking")) {
    refuse_beside(table, "sticking", {"prefactor", "temperature_exponent"});
    return read_collisions(source);
  }
  const auto exponent = table.find(way + "temperature_exponent");
  if (!table.has(way + "prefactor") && !exponent && gases.empty())
    return {kBoltzmann * source.surroundings.temperature(table) / kPlanck, {1}};
  Prefactor prefactor = read_fit(source, table[way + "prefactor"]);
  if (exponent) {
    prefactor.value *= isobit::pow(source.surroundings.temperature(*exponent), exponent->number());
    prefactor.drift[0] += exponent->number();
  }
  return prefactor;
}

Prefactor read_reverse_prefactor(const RateSource& source) {
  const auto setting = source.table.find("prefactor_ratio");
  if (!setting) return read_prefactor(source, "reverse_", source.equation.right.gas);
  refuse_beside(source.table, "prefactor_ratio",
                {"rate", "reverse_prefactor", "reverse_temperature_exponent"});
  Prefactor prefactor = read_prefactor(source, "", source.equation.left.gas);
  const Prefactor ratio = read_fit(source, *setting);
  if (ratio.value == 0) setting->fail("must be greater than 0");
  prefactor.value /= ratio.value;
  for (std::size_t term = 0; term < ratio.drift.size(); ++term) prefactor.drift[term] -= ratio.drift[term];
  return prefactor;
}

bool has_any(const Setting& table, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return table.has(key); });
}

void read_plain_rate(const RateSource& source, const std::string& way, Reaction& reaction) {
  const Setting& table = source.table;
  const Setting rate = table[way + "rate"];
  refuse_beside(table, way + "rate",
                {way + "prefactor", way + "barrier", way + "temperature_exponent",
                 way.empty() ? "sticking" : "prefactor_ratio"});
  reaction.instant = rate.is_word("instant");
  if (!table.has("count")) {
    if (!reaction.instant) reaction.rate = source.surroundings.number(rate, true);
    return;
  }
  if (source.model.conditions.ramp != 0) table["count"].fail("cannot stand beside a ramp; use clusters");
  read_bystanders(table, rate, source.surroundings, source.model, reaction);
}

void read_direction(const RateSource& source, const std::string& way, Reaction& reaction) {
  const Setting& table = source.table;
  const std::vector<std::string>& gases = way.empty() ? source.equation.left.gas : source.equation.right.gas;
  const bool is_activated = way.empty()
                                ? has_any(table, {"prefactor", "barrier", "sticking"})
                                : has_any(table, {"reverse_prefactor", "reverse_barrier", "prefactor_ratio"});
  if (reaction.law != RateLaw::kBep && (table.has(way + "rate") || !is_activated)) {
    read_plain_rate(source, way, reaction);
  } else {
    if (table.has("count")) table["count"].fail("needs a `rate` whose formula uses it");
    source.surroundings.thermal_energy(table);
    const Prefactor prefactor =
        way.empty() ? read_prefactor(source, way, gases) : read_reverse_prefactor(source);
    reaction.rate = prefactor.value;
    reaction.drift = prefactor.drift;
    const double height = source.surroundings.number(table.get(way + "barrier", 0), false);
    for (Placement& placement : reaction.placements) placement.barrier.height = height;
  }
  if (reaction.instant) return;
  const double pressures = source.surroundings.pressures(gases, table["equation"]);
  reaction.rate *= pressures;
  for (double& rate : reaction.rate_table) rate *= pressures;
}

double gas_energy_change(const RateSource& source) {
  const auto sum = [&](const std::vector<std::string>& gases) {
    double energy = 0;
    for (const std::string& name : gases)
      energy += source.surroundings.gas(name, source.table["equation"]).get("energy", 0).number();
    return energy;
  };
  return sum(source.equation.right.gas) - sum(source.equation.left.gas);
}

// The reverse barrier is the forward one less the reaction energy, which keeps detailed balance.
void follow_reaction_energy(const RateSource& source, Reaction& forward, Reaction& reverse) {
  const Setting proximity = source.table.get("proximity", source.table.has("sticking") ? 0.0 : 0.5);
  const double slope = proximity.non_negative();
  if (slope > 1) proximity.fail("must be from 0, for a transition state like the reactants, to 1");
  const double gas_change = gas_energy_change(source);
  for (std::size_t index = 0; index < forward.placements.size(); ++index) {
    Barrier& barrier = forward.placements[index].barrier;
    const double lattice_change = source.energy.change(forward.placements[index].terms);
    barrier = {barrier.height, slope, lattice_change + gas_change, gas_change, source.equation.reversible};
    if (!source.equation.reversible) continue;
    Barrier& back = reverse.placements[index].barrier;
    if (source.table.has("reverse_barrier")) {
      barrier.lone_change = barrier.height - back.height;
      barrier.offset = barrier.lone_change - lattice_change;
    }
    back = {barrier.height - barrier.lone_change, 1 - slope, -barrier.lone_change, -barrier.offset, true};
  }
}

RateLaw read_law(const Setting& table) {
  const bool has_rate = has_any(table, {"rate", "reverse_rate"});
  const bool is_activated = has_any(table, {"prefactor", "barrier", "sticking"});
  const Setting name = table.get("rate_law", is_activated && !has_rate ? "bep" : "initial-state");
  const auto law = static_cast<RateLaw>(name.choice({"initial-state", "metropolis", "glauber", "bep"}));
  if (law == RateLaw::kBep && (has_rate || !is_activated))
    name.fail("needs a `barrier` or a `prefactor` instead of a `rate`");
  if (law != RateLaw::kBep && table.has("proximity"))
    table["proximity"].fail(R"(belongs to rate_law = "bep", with a `barrier` instead of a `rate`)");
  return law;
}

}  // namespace

std::vector<std::string> with_rate_keys(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"rate", "reverse_rate", "rate_law", "prefactor", "reverse_prefactor",
                           "prefactor_ratio", "barrier", "reverse_barrier", "temperature_exponent",
                           "reverse_temperature_exponent", "proximity", "sticking", "area", "count"});
  return keys;
}

void read_rates(const RateSource& source, Reaction& forward, Reaction& reverse) {
  const Setting& table = source.table;
  for (const std::string& key : table.value().keys()) {
    if (!source.equation.reversible && (key.starts_with("reverse_") || key == "prefactor_ratio"))
      table[key].fail("needs a reversible equation; write it with <->");
  }
  if (table.has("area") && !table.has("sticking")) table["area"].fail("needs `sticking` beside it");
  forward.law = reverse.law = read_law(table);
  read_direction(source, "", forward);
  if (source.equation.reversible) read_direction(source, "reverse_", reverse);
  if (forward.law == RateLaw::kBep) follow_reaction_energy(source, forward, reverse);
}

}  // namespace isobit::surface
