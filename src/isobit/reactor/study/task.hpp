#pragma once

#include <functional>
#include <optional>
#include <string>

#include "isobit/compute/errors.hpp"
#include "isobit/reactor/mesh/division.hpp"

namespace isobit::reactor {

struct Method {
  bool nodal = false;
  bool sor = false;
  /// On k_eff. The flux is solved to ten times this in every cell and group.
  double tolerance = 0;
  int max_iterations = 0;

  const char* name() const { return nodal ? "nodal" : "finite-difference"; }
  const char* iteration() const { return sor ? "sor" : "multigrid"; }
};

struct Search {
  std::string parameter;
  /// The value that the case has, and the nearest in the range.
  double given = 0;
  double start = 0;
  double lowest = 0;
  double highest = 0;
  double k_eff = 1;
  /// The model for a value of the parameter.
  std::function<Model(double)> model;
  Location location;
};

/// All that a case asks for.
struct Task {
  Model model;
  MeshRequest mesh;
  Method method;
  /// Of the part of the core that the model holds; 0 if it is not stated.
  double watts = 0;
  /// Where the source is given, if there is one.
  std::optional<Location> source;
  std::optional<Search> search;
  bool adjoint = false;
  bool estimate_error = true;
  /// The positions along each bank's travel at which k_eff is wanted; 0 for no worths.
  int worth_points = 0;

  bool needs_adjoint() const { return adjoint || model.flow; }
};

}  // namespace isobit::reactor
