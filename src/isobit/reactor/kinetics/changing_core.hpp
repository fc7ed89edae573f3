#pragma once

#include <vector>

#include "isobit/reactor/kinetics/core_view.hpp"
#include "isobit/reactor/mesh/mesh.hpp"

namespace isobit::reactor {

/// A mesh whose materials and rods follow its model's timeline, and the tables that kernels read of it.
class ChangingCore {
 public:
  /// `steady` is the mesh of the state that the transient leaves, and `initial` is the same unless the case
  /// has been changed. Both must outlive it.
  ChangingCore(const Mesh& steady, const Mesh& initial);

  enum class Change : std::uint8_t { kNothing, kMaterials, kKinds };

  Change set_time(double time);
  const Mesh& mesh() const { return mesh_; }
  /// Whether any cell's constants follow its flux.
  bool is_nonlinear() const;
  /// As in RowShape, for all times.
  int first_thermal() const;

  /// By kind of cell.
  std::vector<Place> places() const;
  /// By material of the mesh, for a step of this rate.
  std::vector<double> properties(double rate, bool flows) const;

 private:
  bool is_cut(const Mixture& mixture) const;
  void add_rods_and_warmth(int index, const Properties& table) const;

  const std::vector<Bank>& steady_banks_;
  const Model& initial_;
  const Timeline& timeline_;
  Mesh mesh_;
  MaterialSet materials_;
  std::vector<double> positions_;
  std::vector<double> quantities_;
};

}  // namespace isobit::reactor
