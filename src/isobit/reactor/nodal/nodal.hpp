#pragma once

#include <memory>

#include "isobit/reactor/nodal/responses.hpp"
#include "isobit/reactor/solve/level.hpp"

namespace isobit::reactor {

/// The analytic nodal method with quadratic transverse leakage, as corrections to the couplings of a level
/// that has a row for each cell. The rows start as those of finite differences.
class Nodal {
 public:
  Nodal(const Mesh& mesh, Level& level, double source_scale);

  /// With the flux, this is all the state of the iteration.
  Field<double>& leakages() { return leakages_; }
  /// Makes the rows from the flux and the leakages.
  void update_rows(double lambda);
  /// Makes the leakages from the flux and the rows.
  void update_leakages();
  /// Follows a change that Mesh::set_state made; `same_kinds` is what that returned.
  void follow(const Mesh& mesh, bool same_kinds, double source_scale);
  /// From now on the caller fills each row's reactions before `update_rows`, which adds the leakage. How they
  /// differ from the mesh's materials shapes a node's flux as the transverse leakage does.
  void use_own_reactions() { own_reactions_ = true; }
  /// By kind of cell: the reactions of the mesh's materials.
  RowTable uncoupled() { return uncoupled_.view(); }
  /// The neutrons that leave the problem.
  double escape();

 private:
  NodalView view();
  void find_responses(const Mesh& mesh);

  Level& level_;
  Rows uncoupled_;
  bool own_reactions_ = false;
  std::unique_ptr<Responses> responses_;
  double evaluated_lambda_ = 0;
  Buffer<Node> nodes_;
  Buffer<double> node_matrices_;
  Buffer<double> face_matrices_;
  NodalShape shape_;
  Field<double> leakages_;
  Field<double> transverse_;
  Field<double> surfaces_;
  Field<double> outflows_;
};

}  // namespace isobit::reactor
