#pragma once

#include <string>
#include <vector>

#include "isobit/io/setting.hpp"
#include "isobit/surface/model/model.hpp"

namespace isobit::surface {

inline constexpr double kBoltzmann = 1.380649e-23 / 1.602176634e-19;  // eV/K, exact in the SI

/// What rates depend on besides the lattice: `[conditions]`, `[gas]` and `[chemical_potential]`.
class Surroundings {
 public:
  /// Sets the model's conditions, and adds the gases of `[gas]` to it.
  Surroundings(const Setting& root, Model& model);

  /// kT in the energies' unit, and the temperature in K. `user` takes the blame if the case has none.
  double thermal_energy(const Setting& user) const;
  double temperature(const Setting& user) const;

  /// A gas's table, which is empty if the case has no `[gas]` at all.
  Setting gas(const std::string& name, const Setting& user) const;
  /// The product of the pressures of these gases, or 1 if the case has no `[gas]`.
  double pressures(const std::vector<std::string>& names, const Setting& user) const;

  /// A formula of `counts`, which come first among its variables, and of the chemical potentials.
  Formula formula(const Setting& setting, std::vector<std::string> counts) const;
  /// Its value, which must be finite, and with `is_rate` not negative.
  double evaluate(const Setting& setting, const Formula& formula, std::vector<double> counts,
                  bool is_rate) const;
  /// A number, or a formula of the chemical potentials.
  double number(const Setting& setting, bool is_rate) const;

 private:
  void read_potentials(const Setting& table);
  void require_constant(const Setting& setting) const;

  Setting root_;
  Conditions conditions_;
  std::vector<std::string> potential_names_;
  std::vector<double> potentials_;
  /// With a ramp, the parameters that hold the starting temperature or depend on it.
  std::vector<std::string> heated_;
};

Stiffness read_stiffness(const Setting& table);

}  // namespace isobit::surface
