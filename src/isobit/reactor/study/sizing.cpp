#include "isobit/reactor/study/sizing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "isobit/reactor/drift/cascade.hpp"
#include "isobit/reactor/drift/mixer.hpp"
#include "isobit/reactor/solve/anderson_kernels.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"
#include "isobit/reactor/study/error_estimate.hpp"

namespace isobit::reactor {
namespace {

// The cells that are stored: a plane holds every region that is used in any layer.
double held_cells(const Model& model, const Division& division) {
  Model solid{.geometry = model.geometry, .boundaries = model.boundaries};
  std::vector<int>& materials = solid.geometry.materials;
  const std::size_t plane = layer_axis_of(model) == 2 ? model.geometry.map_size() : model.geometry.count(0);
  for (std::size_t region = plane; region < materials.size(); ++region) {
    materials[region % plane] = std::max(materials[region % plane], materials[region]);
  }
  for (std::size_t region = plane; region < materials.size(); ++region)
    materials[region] = materials[region % plane];
  return count_cells(solid, division);
}

// The cells of all coarser levels for each cell of the finest, if the narrowest are joined first.
double coarse_share(const Model& model, Division division) {
  const double triangle = model.geometry.pitch / 3;
  const double finest = count_cells(model, division);
  double width = division.cuts > 0 ? triangle / division.cuts : std::numeric_limits<double>::infinity();
  for (const std::vector<Piece>& pieces : division.axes) {
    for (const Piece& piece : pieces)
      width = piece.cells > 1 ? std::min(width, piece.width / piece.cells) : width;
  }
  double share = 0;
  double cells = finest;
  for (int level = 0; level < 64 && cells > 1e-3 * finest; ++level, width *= 2) {
    if (division.cuts > 0 && triangle / division.cuts <= 1.55 * width) division.cuts /= 2;
    for (int axis = division.cuts > 0 ? 2 : 0; axis < model.geometry.dimensions(); ++axis) {
      if (division.cells(axis) <= 1) continue;
      for (Piece& piece : division.axes[axis])
        piece.cells /= piece.width / piece.cells <= 1.55 * width ? 2 : 1;
    }
    const double fewer = count_cells(model, division);
    if (fewer < cells) share += fewer / finest;
    cells = fewer;
  }
  return share;
}

// An upper bound of the kinds of cell: three along each piece, or each ring.
double kinds_of_cell(const Model& model, const Division& division) {
  double kinds = model.geometry.hexagonal() ? 14 : 1;
  for (int axis = 0; axis < 3; ++axis) {
    double along = 0;
    for (const Piece& piece : division.axes[axis]) along += std::min(piece.cells, 3.0);
    kinds *= axis == 0 && model.geometry.radial() ? division.cells(0) : along;
  }
  return std::min(kinds, held_cells(model, division));
}

// Drift works on the whole box, with the regions outside the problem.
double box_cells(const Division& division) {
  return division.cells(0) * division.cells(1) * division.cells(2);
}

// The sources and precursors of all families, the emission, and the work fields of one family.
double drift_bytes(const Model& model, const Division& division) {
  if (!model.flow) return 0;
  constexpr double kFinest = 16 + 12 + 24 + 8 * drift::kDepth;
  constexpr double kCoarse = 48;
  // The grids of a shortcut add up to nearly as many cells as the finest has.
  double coarse = coarse_share(model, division);
  for (int axis = 0; axis < 3; ++axis) coarse += drift::has_shortcut(division.cells(axis)) ? 1 : 0;
  return held_cells(model, division) * 8 * (2.0 * static_cast<double>(model.decay.size()) + model.groups) +
         box_cells(division) * (kFinest + kCoarse * coarse);
}

double solve_bytes(const Model& model, const Division& division, const Method& method) {
  const double cells = held_cells(model, division);
  const double groups = model.groups;
  const double row =
      8.0 * static_cast<double>(RowShape{model.groups, 6, first_thermal_group(model.materials)}.size());
  constexpr double kAccelerated = 16 + 8 * kHistory;
  double per_cell = groups * kAccelerated;
  per_cell += method.sor ? 8 * groups : coarse_share(model, division) * (row + 8 * groups);
  if (method.nodal) per_cell += row + groups * (3 * (kAccelerated - 4 * kHistory) + 8 * (4 + 6));
  const double kinds = kinds_of_cell(model, division);
  // Each different face has two matrices, which are kept for two eigenvalues and on the device.
  const auto materials = static_cast<double>(model.materials.size());
  const double faces = method.nodal ? 6 * std::min(kinds, materials * materials) : 0;
  return cells * per_cell + kinds * row + faces * 48 * groups * groups + drift_bytes(model, division);
}

double plane_cells(const Model& model, const Division& division) {
  return held_cells(model, division) / division.cells(layer_axis_of(model));
}

Value count(double number) {
  return number < 0x1p53 ? Value(static_cast<std::int64_t>(number)) : Value(number);
}

}  // namespace

Value describe(const Model& model, const Division& division, const Method& method) {
  const Geometry& geometry = model.geometry;
  Value description;
  description["method"] = method.name();
  description["iteration"] = method.iteration();
  description["groups"] = model.groups;
  description["unknowns"] = count(count_cells(model, division) * model.groups);
  std::vector<double> widest;
  if (geometry.hexagonal()) widest.push_back(geometry.pitch / std::numbers::sqrt3 / division.cuts);
  for (int axis = geometry.hexagonal() ? 2 : 0; axis < geometry.dimensions(); ++axis)
    widest.push_back(division.widest(axis));
  description["mesh"] = widest;
  if (geometry.hexagonal()) description["cuts"] = count(division.cuts);
  return description;
}

Plan plan_of(const Task& task) {
  const Model& model = task.model;
  const Division division = divide(model, task.mesh, task.method.nodal);
  Plan plan{.description = describe(model, division, task.method)};
  const double unknowns = held_cells(model, division) * model.groups;
  const double families = model.flow ? static_cast<double>(model.decay.size()) : 0;
  const double kept = unknowns * ((task.method.nodal ? 32 : 8) + 8 * families / model.groups);
  plan.device_bytes = solve_bytes(model, division, task.method);
  // Solutions that are kept while another is solved for.
  const int worths = task.worth_points * static_cast<int>(model.banks.size() + 1);
  plan.device_bytes += kept * ((task.source ? 1 : 0) + (task.needs_adjoint() ? 1 : 0) +
                               (task.search ? 1 : 0) + std::min(worths, 2));
  for (const Comparison& other :
       task.estimate_error ? comparisons(model, division, task.method.nodal) : std::vector<Comparison>()) {
    plan.device_bytes =
        std::max(plan.device_bytes, 2 * kept + solve_bytes(model, other.division, {other.nodal}));
  }
  constexpr double kTableBytesPerPlaneCell = 300;
  plan.host_bytes = plane_cells(model, division) * (kTableBytesPerPlaneCell + 16 * model.groups);

  const double layers = division.cells(layer_axis_of(model));
  plan.most_ranks = static_cast<int>(std::min(layers, 1e9));
  // Four layers of halos and one from rounding the slabs, which weigh more on each coarser level.
  constexpr double kExtraLayers = 8;
  plan.rank_bytes = std::min(kExtraLayers / layers, 1.0) * plan.device_bytes + plan.host_bytes;

  const double solves =
      (1.3 + worths + (task.search ? 4 : 0) + (task.source ? 1 : 0)) * (model.flow ? 2 : 1) +
      (task.needs_adjoint() ? 1 : 0);
  const double effort = (task.method.nodal ? 4 : 1) * (task.method.sor ? 10 : 1) * (1 + model.groups / 10.0);
  plan.core_seconds = 3e-7 * unknowns * solves * effort;
  // Small levels wait for their launches, and for the chain of steps through a cell's groups.
  plan.gpu_seconds = plan.core_seconds / 60 + 0.015 + 0.007 * solves * (1 + model.groups / 10.0) +
                     3e-7 * plane_cells(model, division);
  return plan;
}

void require_indexable(const Model& model, const Division& division) {
  const double most = std::floor(std::numeric_limits<int>::max() / (8.0 * model.groups));
  const double cells = std::max(plane_cells(model, division), division.cells(layer_axis_of(model)));
  if (cells > most) {
    throw InputError(
        fmt::format("the mesh has {:.0f} cells in one layer or {:.0f} layers, and the limit for {} groups "
                    "is {:.0f}; use a wider geometry.mesh",
                    plane_cells(model, division), division.cells(layer_axis_of(model)), model.groups, most));
  }
}

bool is_choosable(const Model& model, const Division& division, const Method& method) {
  return solve_bytes(model, division, method) <= 4e9;
}

}  // namespace isobit::reactor
