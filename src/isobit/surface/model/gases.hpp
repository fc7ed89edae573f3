#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Data on gases, by their chemical formulas.
namespace isobit::surface {

/// In g/mol, for a formula such as "CH3OH"; nothing if it is not one.
std::optional<double> molar_mass(std::string_view formula);

inline constexpr double kHottestTabulated = 3000;

/// The gases that standard_potential() knows.
std::vector<std::string> tabulated_gases();

/// H(T) - H(0 K) - T S(T) at 1 bar in eV, for a gas by its place in tabulated_gases(), from 0 K to
/// kHottestTabulated. It is linear between the rows of the NIST-JANAF tables.
double standard_potential(std::size_t gas, double temperature);

}  // namespace isobit::surface
