#pragma once

#include <array>
#include <optional>

#include "isobit/advection/model.hpp"
#include "isobit/advection/remap/sweep.hpp"
#include "isobit/compute/field.hpp"
#include "isobit/compute/reduce_slabs.hpp"
#include "isobit/flow/flow.hpp"
#include "isobit/formula/grid_formula.hpp"

namespace isobit::advection {

/// What kernels need to know of the cells.
struct Cells {
  Extent extent;
  const CellKind* kinds = nullptr;  ///< null if all are fluid
  const double* areas = nullptr;    ///< as Lines::areas

  ISOBIT_INLINE bool is_fluid(std::int64_t index) const {
    return kinds == nullptr || kinds[index] == CellKind::kFluid;
  }
  /// A field holds the density times this.
  ISOBIT_INLINE double area(int row) const { return areas == nullptr ? 1 : areas[2 * row + 1]; }
};

/// A rank's slab of the grid, on its device: the cells, which of them are fluid, and the flow across their
/// faces. Slabs lie along the last axis, and each has two layers at least.
class Terrain {
 public:
  /// The model must outlive it.
  Terrain(const Model& model, const Device& device);

  /// Makes the flow the mean over each face, as the transverse term needs.
  void use_face_means() { make_flow(true); }

  const Model& model() const { return model_; }
  const Device& device() const { return device_; }
  const flow::Mesh& whole_mesh() const { return whole_mesh_; }
  bool is_split() const { return device_.ranks().count() > 1; }
  int slab_axis() const { return model_.domain().dimensions - 1; }
  const Slab& slab() const { return slab_; }
  const Cells& cells() const { return cells_; }
  /// As if the slab were the grid, and without their reach.
  Lines lines(int axis) const;
  double spacing(int axis) const { return model_.domain().axes[axis].spacing(); }
  /// That of a cell whose `Cells::area` is 1.
  double cell_volume() const;
  /// Null if nothing moves along that axis.
  flow::TimeField* velocity(int axis) const { return flow_->along(axis); }

  /// As Model::halo_for, across the slabs.
  int halo_for(double courant) const;
  /// Gives later fields room for such halos, which saves widening them.
  void expect_courant(double courant) {
    halo_ = is_split() ? std::min(halo_for(courant), slab_.count) + 1 : 0;
  }
  template <class T>
  Field<T> cell_field() const {
    return {device_, slab_, cells_.extent.size() / slab_.count, halo_};
  }
  /// The faces between two slabs belong to the upper.
  Field<double> face_field(int axis) const;
  /// Fills the slab's part of such a field. For the slabs' axis, it returns the largest size on any rank.
  double copy_to_faces(int axis, const flow::Blend& values, Field<double>& faces) const;
  /// A reduction over all ranks, each of which gives its own layers.
  template <class Kernel>
  TermOf<Kernel> total(const Extent& extent, const Kernel& kernel) const {
    return reduce_slabs(device_, extent, slab_axis() == 1 ? SlabAxis::kJ : SlabAxis::kK, kernel);
  }
  template <class Kernel>
  TermOf<Kernel> total(const Kernel& kernel) const {
    return total(cells_.extent, kernel);
  }

  /// Fewer points than `average` takes, as a source may have to be averaged anew twice in every step.
  GridPoints source_points(const Formula& formula) const;
  /// Fills `values` with the average over each cell: to the order of the scheme if `sampled_as` is smooth,
  /// and otherwise over evenly spread points.
  void average(const Formula& formula, const Formula& sampled_as, double time, double* values) const;

 private:
  void find_kinds();
  void make_flow(bool face_means);
  /// The slab's own. A line, whose edges weigh as much as a field, is never split.
  const flow::Mesh& mesh() const { return is_split() ? slab_mesh_ : whole_mesh_; }
  GridPoints points_for(const flow::Mesh& mesh, const Formula& formula, int gauss_points,
                        int even_points) const;

  const Model& model_;
  Device device_;
  flow::Mesh whole_mesh_;
  Slab slab_;
  flow::Mesh slab_mesh_;
  int halo_;

  std::unique_ptr<flow::Flow> flow_;
  Cells cells_;
  Field<CellKind> kinds_;
  Buffer<double> areas_;
};

}  // namespace isobit::advection
