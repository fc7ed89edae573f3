#pragma once

#include <array>
#include <vector>

#include "isobit/reactor/model/model.hpp"

namespace isobit::reactor {

/// In cm. The tip of a rod cuts no thinner sliver off a region, which would cost iterations and gain nothing.
inline constexpr double kThinnestCell = 0.25;

/// A stretch of an axis within one region, cut into equal cells. Counts are reals, so that a mesh can be
/// sized before it is known to be sane.
struct Piece {
  int region = 0;
  double width = 0;
  double cells = 1;
};

/// How the regions are cut into cells.
struct Division {
  std::array<std::vector<Piece>, 3> axes;
  /// A hexagon has 6 * cuts^2 triangles. Its map's axes are not cut.
  double cuts = 0;
  /// Whether the cells of a radial piece have equal volumes instead of equal widths.
  bool equal_volumes = false;

  double cells(int axis) const;
  double widest(int axis) const;
};

/// What a case asks of its mesh.
struct MeshRequest {
  std::array<double, 3> widest{};            ///< 0 where it is left open
  std::array<std::vector<double>, 3> cells;  ///< by region; these come before `widest`
  double cuts = 0;
  bool equal_volumes = false;
  /// Cells on open axes follow this length, `shortest_migration_length`, times `scale`.
  double migration = 0;
  double scale = 1;

  bool is_open(int axis) const { return widest[axis] == 0 && cells[axis].empty(); }
  /// Whether the solver chooses the cells. A case gives them for all axes or for none.
  bool is_open() const { return is_open(0) && cuts == 0; }
};

/// Over the fuels, or over all materials if there is no fuel.
double shortest_migration_length(const Model& model);

Division divide(const Model& model, const MeshRequest& request, bool nodal);

/// The number of cells that have a material.
double count_cells(const Model& model, const Division& division);

/// Whether the flux is the same all along an axis, so that its cells do not matter.
bool is_uniform(const Model& model, int axis);
/// The number of axes along which the flux can vary.
int varying_axes(const Model& model);

/// The same division with half or twice the cells along an axis. Axis 0 stands for a hexagon's cuts.
Division halved(Division division, int axis);
Division doubled(Division division, int axis);
/// The mean square of the cell width along an axis, which the error of a second-order method follows.
double mean_square_width(const Division& division, int axis);

/// The cells along one axis.
struct Axis {
  std::vector<double> edges{0};
  std::vector<double> widths;
  std::vector<int> regions;

  int size() const { return static_cast<int>(widths.size()); }
};

/// `power` is 1 for equal widths, 2 for equal rings and 3 for equal shells.
Axis cut(const std::vector<Piece>& pieces, int power = 1);

}  // namespace isobit::reactor
