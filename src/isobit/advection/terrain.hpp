#pragma once

#include <array>
#include <optional>

#include "isobit/advection/model.hpp"
#include "isobit/advection/remap/sweep.hpp"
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

/// The grid of a run on its device: the cells, which of them are fluid, and the flow across their faces.
class Terrain {
 public:
  /// The model must outlive it.
  Terrain(const Model& model, const Device& device);

  /// Makes the flow the mean over each face, as the transverse term needs.
  void use_face_means();

  const Model& model() const { return model_; }
  const Device& device() const { return device_; }
  const flow::Mesh& mesh() const { return mesh_; }
  const Cells& cells() const { return cells_; }
  Lines lines(int axis) const;
  double spacing(int axis) const { return model_.domain().axes[axis].spacing(); }
  /// That of a cell whose `Cells::area` is 1.
  double cell_volume() const;
  /// Null if nothing moves along that axis.
  flow::TimeField* velocity(int axis) const { return flow_->along(axis); }

  /// Points that average `formula` over each cell, to the order of the scheme if it is smooth.
  GridPoints averaging_points(const Formula& formula) const;
  /// Fewer points, as a source may have to be averaged anew twice in every step.
  GridPoints source_points(const Formula& formula) const;
  /// Fills `values` with the averages over `averaging_points`.
  void average(const Formula& formula, double time, double* values) const;

 private:
  void find_kinds();
  GridPoints points_for(const Formula& formula, int gauss_points, int even_points) const;

  const Model& model_;
  Device device_;
  flow::Mesh mesh_;
  std::unique_ptr<flow::Flow> flow_;
  Cells cells_;
  Buffer<CellKind> kinds_;
  Buffer<double> areas_;
  std::array<Buffer<Reach>, 3> reach_;
};

}  // namespace isobit::advection
