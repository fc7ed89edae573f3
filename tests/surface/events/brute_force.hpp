#pragma once

#include <map>
#include <vector>

#include "isobit/surface/model/model.hpp"

// The meaning of a Model, worked out in the plainest way and with the system's mathematics.
namespace isobit::surface::brute_force {

/// By cell, with x fastest, and then by site.
using Configuration = std::vector<std::pair<State, Pose>>;

struct Transition {
  Configuration to;
  int reaction = 0;
  double rate = 0;
};

/// Goes over all figures at all cells.
double energy(const Model& model, const Configuration& sites);

/// All that can happen next. If an instant reaction can, these are the instant ones, with their weights.
std::vector<Transition> transitions(const Model& model, const Configuration& sites, double time = 0);

/// The means over all histories, by Model::census_index and by reaction.
struct Means {
  std::vector<double> census;
  std::vector<double> census_integral;
  std::vector<double> events;
};

/// Integrates the master equation from an empty lattice on which no instant reaction is possible.
Means master_equation(const Model& model, double time, int steps);

}  // namespace isobit::surface::brute_force
