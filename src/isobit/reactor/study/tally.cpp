#include "isobit/reactor/study/tally.hpp"

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/mesh/catalogue.hpp"
#include "isobit/reactor/solve/field_kernels.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"
#include "isobit/reactor/solve/transfer.hpp"

namespace isobit::reactor {
namespace {

// A patch is the cells of one kind in one region of the plane, so its rates follow from its summed flux.
Buckets find_patches(const Mesh& mesh) {
  Catalogue<std::pair<int, int>> patches;
  std::vector<int> numbers;
  numbers.reserve(mesh.plane().size());
  int count = 0;
  for (int cell = 0; cell < mesh.plane().size(); ++cell) {
    numbers.push_back(patches.number({mesh.region(cell, 0), mesh.plane_kinds()[cell]}, [&] { ++count; }));
  }
  return {numbers, count};
}

std::vector<double> patch_sums(const Device& device, const Flux& flux, const Buckets& patches) {
  const Extent extent{static_cast<int>(patches.starts.size()) - 1, flux.mesh->layers().size()};
  const int groups = flux.mesh->model().groups;
  const Buffer<int> starts(device, patches.starts);
  const Buffer<int> cells(device, patches.members);
  Buffer<double> sums(device, extent.size() * groups);
  launch(device, extent,
         SumPatch{flux.values.data(), flux.values.layer_size(), groups, starts.data(), cells.data(), extent.x,
                  sums.data()});
  return sums.to_vector();
}

// What leaves through the boundary for a unit flux, by kind of cell and group.
std::vector<double> escape_rates(const Mesh& mesh) {
  const int groups = mesh.model().groups;
  std::vector<double> rates(mesh.kinds() * groups);
  for (std::int64_t kind = 0; kind < mesh.kinds(); ++kind) {
    const Cell cell = mesh.cell_of_kind(kind);
    for (int side = 0; side < mesh.sides() && cell.material != kNone; ++side) {
      if (cell.sides[side].neighbour_material != kNone) continue;
      for (int g = 0; g < groups; ++g) rates[kind * groups + g] += conductance(mesh, cell, side, g);
    }
  }
  return rates;
}

Totals add_rates(const Material& material, double cell_volume, int cells, const double* sums,
                 const Flux& flux, Tally& tally) {
  const double volume = cell_volume * cells;
  Totals totals{volume, material.heats() ? volume : 0};
  for (int g = 0; g < material.groups(); ++g) {
    const double integral = cell_volume * sums[g];
    totals.flux += integral;
    totals.heat += integral * material.heat[g];
    tally.production += integral * material.nu_fission[g];
    tally.absorption += integral * material.absorption[g];
    tally.leakage += integral * material.diffusion[g] * material.buckling[g];
    tally.source += volume * material.source[g] * flux.source_scale;
  }
  return totals;
}

}  // namespace

Totals& Totals::operator+=(const Totals& other) {
  volume += other.volume;
  fuel_volume += other.fuel_volume;
  flux += other.flux;
  heat += other.heat;
  return *this;
}

std::vector<double> Tally::relative_power() const {
  std::vector<double> powers;
  powers.reserve(map.size());
  for (const Totals& region : map)
    powers.push_back(core.heat > 0 ? region.power_density() / core.power_density() : 0);
  return powers;
}

Tally tally(const Device& device, const Flux& flux) {
  const Mesh& mesh = *flux.mesh;
  const Model& model = mesh.model();
  const Buckets patches = find_patches(mesh);
  const std::vector<double> sums = patch_sums(device, flux, patches);
  const std::vector<double> escapes = flux.is_nodal() ? std::vector<double>() : escape_rates(mesh);
  const int map_size = model.geometry.map_size();
  Tally result{.map = std::vector<Totals>(map_size),
               .regions = std::vector<Totals>(model.geometry.materials.size()),
               .layers = std::vector<Totals>(mesh.layers().size()),
               .leakage = flux.nodal_escape};
  const double* values = sums.data();
  for (int layer = 0; layer < mesh.layers().size(); ++layer) {
    for (std::size_t patch = 0; patch + 1 < patches.starts.size(); ++patch, values += model.groups) {
      const int cell = patches.members[patches.starts[patch]];
      const int material = mesh.material(cell, layer);
      if (material == kNone) continue;
      const Totals totals =
          add_rates(mesh.materials()[material], mesh.area(cell) * mesh.layers().widths[layer],
                    patches.starts[patch + 1] - patches.starts[patch], values, flux, result);
      result.regions[mesh.region(cell, layer)] += totals;
      result.layers[layer] += totals;
      if (!escapes.empty())
        result.leakage += dot(&escapes[mesh.kind(cell, layer) * model.groups], values, model.groups);
    }
  }
  for (const Totals& layer : result.layers) result.core += layer;
  for (int region = 0; region < std::ssize(result.regions); ++region) {
    const int column = region % map_size;
    result.regions[region] = result.regions[region - column + hexagon_image(model, column)];
    result.map[column] += result.regions[region];
  }
  return result;
}

}  // namespace isobit::reactor
