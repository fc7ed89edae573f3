#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "isobit/advection/starting_array.hpp"
#include "isobit/flow/velocity.hpp"

namespace isobit::advection {

/// Where a case gave something, for a fault that only running shows.
struct Origin {
  Location location;
  std::string key;

  [[noreturn]] void refuse(const std::string& message) const {
    throw InputError(location, key + ": " + message);
  }
  [[noreturn]] void fail_on_nan(const std::string& where) const {
    throw RunError(std::string(InputError(location, key).what()) + ": is not finite " + where);
  }
};

struct GivenFormula {
  Formula formula{0};
  Origin origin;
};

/// An end of an axis, or the edge of a mask. A periodic axis has none.
struct Boundary {
  bool open = false;
  std::optional<GivenFormula> inflow;  ///< the density that enters an open one
};

/// The density, or a tracer's mixing ratio.
struct Quantity {
  std::string name;
  std::string units;
  GivenFormula initial;
  std::optional<StartingArray> initial_array;  ///< stands for the formula of `initial`
  std::optional<GivenFormula> exact;
  std::optional<GivenFormula> source;  ///< of mass, for each volume and time
  double decay = 0;
  // For a tracer.
  GivenFormula inflow;
  std::optional<std::array<double, 2>> bounds;
};

/// A case, as plain data.
struct Model {
  flow::Velocity velocity;
  Origin velocity_origin;
  Origin size_origin;
  std::array<std::array<Boundary, 2>, 3> ends;
  std::optional<GivenFormula> solid;
  Boundary masked;

  std::vector<Quantity> quantities;  ///< the density first
  std::optional<bool> non_negative;

  double end = 0;
  Origin end_origin;
  std::vector<double> snapshots;  ///< rising
  std::optional<double> step;
  double tolerance = 0;
  int order = 5;
  std::optional<bool> transverse;

  const flow::Domain& domain() const { return velocity.domain; }
  const Quantity& density() const { return quantities.front(); }
  bool has_tracers() const { return quantities.size() > 1; }
  bool may_have_mask() const { return solid || velocity.allows_mask; }
  bool has_sources() const;
  bool has_open_boundary() const;
  /// How many cells a sweep reads beyond those that it moves, if no speed is above `courant` cells.
  double halo_for(double courant) const;
};

}  // namespace isobit::advection
