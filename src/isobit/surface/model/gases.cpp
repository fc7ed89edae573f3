#include "isobit/surface/model/gases.hpp"

#include <algorithm>
#include <charconv>

#include "isobit/surface/model/janaf.hpp"

namespace isobit::surface {
namespace {

struct Element {
  std::string_view symbol;
  double mass;
};

// IUPAC's standard atomic weights of 2013, conventional where they are a range.
constexpr Element kElements[] = {
    {"H", 1.008},        {"He", 4.002602}, {"Li", 6.94},       {"Be", 9.0121831},   {"B", 10.81},
    {"C", 12.011},       {"N", 14.007},    {"O", 15.999},      {"F", 18.998403163}, {"Ne", 20.1797},
    {"Na", 22.98976928}, {"Mg", 24.305},   {"Al", 26.9815385}, {"Si", 28.085},      {"P", 30.973761998},
    {"S", 32.06},        {"Cl", 35.45},    {"Ar", 39.948},     {"K", 39.0983},      {"Ca", 40.078},
    {"Ti", 47.867},      {"Fe", 55.845},   {"Co", 58.933194},  {"Ni", 58.6934},     {"Cu", 63.546},
    {"Zn", 65.38},       {"Ga", 69.723},   {"Ge", 72.63},      {"As", 74.921595},   {"Se", 78.971},
    {"Br", 79.904},      {"Kr", 83.798},   {"Ru", 101.07},     {"Rh", 102.9055},    {"Pd", 106.42},
    {"Ag", 107.8682},    {"I", 126.90447}, {"Xe", 131.293},    {"Pt", 195.084},     {"Au", 196.966569}};

double potential_at(const janaf::Row& row, const janaf::Row& coldest) {
  constexpr double kElectronVolts = 1.03642e-5;  // in a J/mol, to the digits that kmcos takes
  return (1000 * (row.enthalpy - coldest.enthalpy) - row.temperature * row.entropy) * kElectronVolts;
}

}  // namespace

std::optional<double> molar_mass(std::string_view formula) {
  double mass = 0;
  do {
    const std::size_t letters = formula.size() > 1 && formula[1] >= 'a' && formula[1] <= 'z' ? 2 : 1;
    const Element* element = std::ranges::find(kElements, formula.substr(0, letters), &Element::symbol);
    if (element == std::end(kElements)) return std::nullopt;
    unsigned count = 1;
    const auto [end, error] =
        std::from_chars(formula.data() + letters, formula.data() + formula.size(), count);
    if (count == 0 || error == std::errc::result_out_of_range) return std::nullopt;
    mass += count * element->mass;
    formula.remove_prefix(end - formula.data());
  } while (!formula.empty());
  return mass;
}

std::vector<std::string> tabulated_gases() {
  std::vector<std::string> names;
  for (const janaf::Table& table : janaf::kTables) names.emplace_back(table.gas);
  return names;
}

double standard_potential(std::size_t gas, double temperature) {
  const auto& rows = janaf::kTables[gas].rows;
  std::size_t above = 1;
  while (rows[above].temperature < temperature) ++above;
  const double low = potential_at(rows[above - 1], rows[0]);
  const double slope =
      (potential_at(rows[above], rows[0]) - low) / (rows[above].temperature - rows[above - 1].temperature);
  return low + slope * (temperature - rows[above - 1].temperature);
}

}  // namespace isobit::surface
