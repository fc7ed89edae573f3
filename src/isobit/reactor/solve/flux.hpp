#pragma once

#include <memory>

#include "isobit/reactor/drift/drift.hpp"
#include "isobit/reactor/mesh/mesh.hpp"
#include "isobit/reactor/solve/level.hpp"

namespace isobit::reactor {

/// A solution: what is reported, and what a later solve starts from.
struct Flux {
  std::shared_ptr<const Mesh> mesh;
  Field<double> values;
  /// Of the nodal method; otherwise empty.
  Field<double> leakages;
  /// With flowing fuel, the number in each cell by family; otherwise empty.
  Field<double> precursors;
  FlowFigures flow;
  double lambda = 1;
  /// What the model's sources were multiplied by, or 0 for an eigenvector.
  double source_scale = 0;
  /// The neutrons that leave through the boundary, for the nodal method.
  double nodal_escape = 0;
  int iterations = 0;
  /// The share of the mean flux below which it has not converged, if there is one to tell of.
  double unsettled_below = 0;

  bool is_nodal() const { return leakages.layer_size() > 0; }
};

/// Fills a field on one mesh from the nearest cells of another. Their sizes and their cuts may differ.
void carry_over(const Device& device, const Mesh& from_mesh, const Field<double>& from, const Mesh& to_mesh,
                Field<double>& to);

}  // namespace isobit::reactor
