#include "isobit/reactor/solve/finite_differences.hpp"

#include <algorithm>

#include "isobit/compute/tasks.hpp"

namespace isobit::reactor {
namespace {

void fill_row(const Mesh& mesh, const Cell& cell, double source_scale, const Row<0>& row) {
  for (int g = 0; g < row.groups(); ++g) {
    if (cell.material == kNone) {
      row.block(g)[g] = 1;
      continue;
    }
    const Material& material = mesh.materials()[cell.material];
    for (int to = 0; to < row.groups(); ++to) row.block(g)[to] = cell.volume * material.scatter(g, to);
    row.block(g)[g] = cell.volume * material.removal(g);
    row.production()[g] = cell.volume * material.nu_fission[g];
    row.spectrum()[g] = material.chi[g];
    row.source()[g] = cell.volume * material.source[g] * source_scale;
    for (int side = 0; side < mesh.sides(); ++side) row.inflow(side)[g] = conductance(mesh, cell, side, g);
  }
}

void couple(const Cell& cell, const Row<0>& row) {
  for (int side = 0; side < row.sides; ++side) {
    const Side& geometry = cell.sides[side];
    for (int g = 0; g < row.groups(); ++g) {
      if (!geometry.joins_itself) row.block(g)[g] += row.inflow(side)[g];
      if (geometry.joins_itself || geometry.neighbour_material == kNone) row.inflow(side)[g] = 0;
    }
  }
  row.factor();
}

Rows make_rows(const Device& device, const Mesh& mesh, double source_scale, bool coupled) {
  const RowShape shape{mesh.model().groups, mesh.sides(), first_thermal_group(mesh.materials())};
  std::vector<double> values(mesh.kinds() * shape.size());
  const bool worth_threads = values.size() > 20'000;
  for_each_share(worth_threads ? device.threads() : 1, mesh.kinds(),
                 [&](std::int64_t first, std::int64_t last) {
                   for (std::int64_t kind = first; kind < last; ++kind) {
                     const Cell cell = mesh.cell_of_kind(kind);
                     const Row<0> row{values.data() + kind * shape.size(), shape};
                     fill_row(mesh, cell, source_scale, row);
                     if (coupled) couple(cell, row);
                   }
                 });
  return {device, shape, mesh, values};
}

}  // namespace

int first_thermal_group(const std::vector<Material>& materials) {
  const int groups = materials[0].groups();
  int first = groups;
  for (const Material& material : materials) {
    for (int to = 0; to < first; ++to) {
      for (int from = to + 1; from < groups; ++from) {
        if (material.scatter(from, to) != 0) first = to;
      }
    }
  }
  return first;
}

double conductance(const Mesh& mesh, const Cell& cell, int side, int group) {
  const Side& geometry = cell.sides[side];
  const double own = geometry.distance / mesh.materials()[cell.material].diffusion[group];
  if (geometry.neighbour_material == kNone) {
    return geometry.area / (own + 1 / mesh.model().boundaries[geometry.boundary].ratio[group]);
  }
  const double other =
      geometry.neighbour_distance / mesh.materials()[geometry.neighbour_material].diffusion[group];
  return geometry.area / (own + other);
}

Rows finite_difference_rows(const Device& device, const Mesh& mesh, double source_scale) {
  return make_rows(device, mesh, source_scale, true);
}

Rows uncoupled_rows(const Device& device, const Mesh& mesh, double source_scale) {
  return make_rows(device, mesh, source_scale, false);
}

}  // namespace isobit::reactor
