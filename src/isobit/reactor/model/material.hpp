#pragma once

#include <vector>

#include "isobit/reactor/model/matrix.hpp"

namespace isobit::reactor {

/// Faces of a Cartesian region, in the order x_min, x_max, y_min, y_max, z_min, z_max.
inline constexpr int kFaces = 6;

/// Group constants in cm and s, fastest group first.
struct Material {
  std::vector<double> diffusion;
  std::vector<double> absorption;  ///< with fission, without scattering
  std::vector<double> nu_fission;
  std::vector<double> chi;            ///< prompt and delayed together; zero where nothing fissions
  std::vector<double> heat;           ///< J/cm: power density over flux
  std::vector<double> buckling;       ///< per cm^2
  std::vector<double> source;         ///< neutrons per cm^3 and s
  std::vector<double> discontinuity;  ///< [face][group]
  Matrix scatter;                     ///< (from, to), with a zero diagonal

  // All materials of a model have as many of each of these, and none if the case gives none.
  std::vector<double> beta;         ///< by family of delayed neutrons
  std::vector<double> decay;        ///< by family, per s
  std::vector<double> chi_delayed;  ///< [family][group]; also where nothing fissions
  std::vector<double> velocity;     ///< by group
  /// The part of `chi` that is born at once. It adds up to 1 less the sum of `beta`.
  std::vector<double> prompt;

  int families() const { return static_cast<int>(beta.size()); }
  int groups() const { return static_cast<int>(diffusion.size()); }
  /// All losses from a group but the leakage to other cells.
  double removal(int group) const;
  bool fissions() const;
  bool heats() const;
  bool emits() const;
  /// The matrix (to, from) of removal less scattering, less fission times `lambda`, which is 1 / k.
  Matrix losses(double lambda) const;
};

/// The mixture by volume with `share` of b. The transport cross section is mixed, not its inverse.
Material mixture(const Material& a, const Material& b, double share);

/// The constants of the adjoint equation. Groups are in reverse order, so scattering still runs mostly down.
/// What concerns delayed neutrons and time stays as it is.
Material adjoint_of(const Material& material);

/// The migration length of fission or source neutrons in an infinite medium. It may be infinite.
double migration_length(const Material& material);

}  // namespace isobit::reactor
