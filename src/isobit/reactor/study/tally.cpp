#include "isobit/reactor/study/tally.hpp"

#include <algorithm>

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/mesh/buckets.hpp"
#include "isobit/reactor/solve/field_kernels.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"

namespace isobit::reactor {
namespace {

// A patch is the cells of one kind in one region of the plane, so its rates follow from its summed flux.
Buckets find_patches(const Mesh& mesh) {
  const int cells = mesh.plane().size();
  std::vector<int> regions(cells);
  for (int cell = 0; cell < cells; ++cell) regions[cell] = mesh.region(cell, 0);
  std::vector<int> patches(cells);
  // By kind: its latest patch, which may be of an earlier region.
  std::vector<int> latest(mesh.plane_kind_count(), kNone);
  int count = 0;
  const Buckets by_region(regions, std::ranges::max(regions) + 1);
  for (int region = 0; region + 1 < std::ssize(by_region.starts); ++region) {
    const int first = count;
    for (const int cell : by_region.of(region)) {
      int& patch = latest[mesh.plane_kinds()[cell]];
      if (patch < first) patch = count++;
      patches[cell] = patch;
    }
  }
  return {patches, count};
}

std::vector<double> patch_sums(const Device& device, const Flux& flux, const Buckets& patches) {
  const Extent extent{static_cast<int>(patches.starts.size()) - 1, flux.values.slab().count};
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

// Takes the sums of the patches in the order of their layers.
class LayerAdder {
 public:
  LayerAdder(const Flux& flux, const Buckets& patches, Tally& tally)
      : mesh_(*flux.mesh),
        source_scale_(flux.source_scale),
        starts_(patches.starts),
        escapes_(flux.is_nodal() ? std::vector<double>() : escape_rates(mesh_)),
        tally_(tally) {
    for (std::size_t patch = 0; patch + 1 < starts_.size(); ++patch) {
      samples_.push_back(patches.members[starts_[patch]]);
      areas_.push_back(mesh_.area(samples_.back()));
    }
  }

  void add(std::span<const double> layers) {
    for (std::size_t first = 0; first < layers.size(); first += samples_.size() * mesh_.model().groups)
      add_layer(next_layer_++, &layers[first]);
  }

 private:
  // The patches of a region follow each other, and are added up before its rates are taken.
  void add_layer(int layer, const double* values) {
    const int groups = mesh_.model().groups;
    std::vector<double> integrals(groups);
    double volume = 0;
    for (std::size_t patch = 0; patch < samples_.size(); ++patch, values += groups) {
      const int cell = samples_[patch];
      const double each = areas_[patch] * mesh_.layers().widths[layer];
      volume += each * (starts_[patch + 1] - starts_[patch]);
      for (int g = 0; g < groups; ++g) integrals[g] += each * values[g];
      if (!escapes_.empty())
        tally_.leakage += dot(&escapes_[mesh_.kind(cell, layer) * groups], values, groups);
      const int region = mesh_.region(cell, layer);
      if (patch + 1 < samples_.size() && mesh_.region(samples_[patch + 1], layer) == region) continue;
      if (const int material = mesh_.material(cell, layer); material != kNone) {
        const Totals totals =
            add_rates(mesh_.materials()[material], volume, integrals.data(), source_scale_, tally_);
        tally_.regions[region] += totals;
        tally_.layers[layer] += totals;
      }
      volume = 0;
      std::ranges::fill(integrals, 0);
    }
  }

  const Mesh& mesh_;
  double source_scale_;
  const std::vector<int>& starts_;
  std::vector<double> escapes_;
  Tally& tally_;
  std::vector<int> samples_;
  std::vector<double> areas_;
  int next_layer_ = 0;
};

// Gives every rank what the first has added up.
void share_with_all(const Ranks& ranks, Tally& tally) {
  for (std::vector<Totals>* totals : {&tally.regions, &tally.layers})
    *totals = ranks.gather<Totals>(std::span(*totals).first(ranks.is_first() ? totals->size() : 0));
  for (double* rate : {&tally.production, &tally.source, &tally.absorption, &tally.leakage})
    *rate = ranks.agreed(*rate);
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
  const int map_size = model.geometry.map_size();
  Tally result{.map = std::vector<Totals>(map_size),
               .regions = std::vector<Totals>(model.geometry.materials.size()),
               .layers = std::vector<Totals>(mesh.layers().size()),
               .leakage = flux.nodal_escape};
  LayerAdder adder(flux, patches, result);
  device.ranks().funnel<double>([&](const Ranks::Sink<double>& sink) { sink(sums); },
                                [&](std::span<const double> layers) { adder.add(layers); });
  share_with_all(device.ranks(), result);
  for (const Totals& layer : result.layers) result.core += layer;
  for (int region = 0; region < std::ssize(result.regions); ++region) {
    const int column = region % map_size;
    result.regions[region] = result.regions[region - column + hexagon_image(model, column)];
    result.map[column] += result.regions[region];
  }
  return result;
}

}  // namespace isobit::reactor
