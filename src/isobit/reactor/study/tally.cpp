#include "isobit/reactor/study/tally.hpp"

#include <algorithm>
#include <numeric>

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/solve/field_kernels.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"
#include "isobit/reactor/solve/transfer.hpp"

namespace isobit::reactor {
namespace {

// A patch is the cells of one kind in one region of the plane, so its rates follow from its summed flux.
Buckets find_patches(const Mesh& mesh) {
  const auto key = [&](int cell) {
    return std::int64_t{mesh.region(cell, 0)} * mesh.plane_kind_count() + mesh.plane_kinds()[cell];
  };
  std::vector<int> cells(mesh.plane().size());
  std::iota(cells.begin(), cells.end(), 0);
  std::ranges::sort(cells, {}, key);
  std::vector<int> numbers(cells.size());
  int number = 0;
  for (std::size_t index = 1; index < cells.size(); ++index) {
    if (key(cells[index]) != key(cells[index - 1])) ++number;
    numbers[cells[index]] = number;
  }
  return {numbers, number + 1};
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

// `integrals` is the flux times the volume, by group.
Totals add_rates(const Material& material, double volume, const double* integrals, double source_scale,
                 Tally& tally) {
  Totals totals{volume, material.heats() ? volume : 0};
  for (int g = 0; g < material.groups(); ++g) {
    totals.flux += integrals[g];
    totals.heat += integrals[g] * material.heat[g];
    tally.production += integrals[g] * material.nu_fission[g];
    tally.absorption += integrals[g] * material.absorption[g];
    tally.leakage += integrals[g] * material.diffusion[g] * material.buckling[g];
    tally.source += volume * material.source[g] * source_scale;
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
  const int groups = model.groups;
  std::vector<int> samples(patches.starts.size() - 1);
  std::vector<double> areas(samples.size());
  for (std::size_t patch = 0; patch < samples.size(); ++patch) {
    samples[patch] = patches.members[patches.starts[patch]];
    areas[patch] = mesh.area(samples[patch]);
  }
  std::vector<double> integrals(groups);
  const double* values = sums.data();
  for (int layer = 0; layer < mesh.layers().size(); ++layer) {
    // The patches of a region follow each other, and are added up before its rates are taken.
    double volume = 0;
    for (std::size_t patch = 0; patch < samples.size(); ++patch, values += groups) {
      const int cell = samples[patch];
      const double each = areas[patch] * mesh.layers().widths[layer];
      volume += each * (patches.starts[patch + 1] - patches.starts[patch]);
      for (int g = 0; g < groups; ++g) integrals[g] += each * values[g];
      if (!escapes.empty()) result.leakage += dot(&escapes[mesh.kind(cell, layer) * groups], values, groups);
      const int region = mesh.region(cell, layer);
      if (patch + 1 < samples.size() && mesh.region(samples[patch + 1], layer) == region) continue;
      if (const int material = mesh.material(cell, layer); material != kNone) {
        const Totals totals =
            add_rates(mesh.materials()[material], volume, integrals.data(), flux.source_scale, result);
        result.regions[region] += totals;
        result.layers[layer] += totals;
      }
      volume = 0;
      std::ranges::fill(integrals, 0);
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
