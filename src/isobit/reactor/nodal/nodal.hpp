#pragma once

#include "isobit/reactor/nodal/response_table.hpp"
#include "isobit/reactor/solve/level.hpp"

namespace isobit::reactor {

/// The analytic nodal method with quadratic transverse leakage, as corrections to the couplings of a level
/// that has a row for each cell. The rows start as those of finite differences.
class Nodal {
 public:
  Nodal(const Mesh& mesh, Level& level, double source_scale);

  /// With the flux, this is all the state of the iteration.
  Field<double>& leakages() { return leakages_; }
  /// Makes the rows from the flux and the leakages. Returns the relative error of the nodes' responses, of
  /// which `allowed` is the most.
  double update_rows(double lambda, double allowed = 0);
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
  void exchange_axial(Field<double>& field, std::size_t per_group) const;
  template <template <int> class Kernel, class... Arguments>
  void for_each_node(Arguments... arguments);

  Level& level_;
  Rows uncoupled_;
  bool own_reactions_ = false;
  ResponseTable table_;
  NodalShape shape_;
  Field<double> leakages_;
  Field<double> shared_;
  Field<double> surfaces_;
};

}  // namespace isobit::reactor
