#include "isobit/reactor/kinetics/parameters.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "isobit/compute/reduce_slabs.hpp"
#include "isobit/reactor/kinetics/parameter_kernels.hpp"

namespace isobit::reactor {
namespace {

class Scales {
 public:
  Scales(const Device& device, const Flux& mode, const Flux& adjoint)
      : device_(device), mode_(mode), adjoint_(adjoint), cell_kinds_(device, mode.mesh->plane_kinds()) {
    const Mesh& mesh = *mode.mesh;
    const Slab& slab = mode.values.slab();
    std::vector<std::int64_t> layers(slab.count);
    for (int layer = 0; layer < slab.count; ++layer)
      layers[layer] = std::int64_t{mesh.layer_kinds()[slab.first + layer]} * mesh.plane_kind_count();
    std::vector<int> materials;
    std::vector<double> volumes;
    for (std::int64_t kind = 0; kind < mesh.kinds(); ++kind) {
      const Cell cell = mesh.cell_of_kind(kind);
      materials.push_back(cell.material);
      volumes.push_back(cell.volume);
    }
    layer_kinds_ = Buffer<std::int64_t>(device, layers);
    materials_ = Buffer<int>(device, materials);
    volumes_ = Buffer<double>(device, volumes);
  }

  /// Of fission neutrons with this spectrum, and of `staying` times the flux, by material and group.
  using Constant = std::function<double(const Material&, int)>;
  double weigh(const Constant& spectrum, const Constant& staying = nullptr) const {
    const int groups = mode_.mesh->model().groups;
    std::vector<double> lists;
    for (const Material& material : mode_.mesh->materials()) {
      for (const double yield : material.nu_fission) lists.push_back(mode_.lambda * yield);
      for (const Constant* constant : {&spectrum, &staying}) {
        for (int g = 0; g < groups; ++g) lists.push_back(*constant ? (*constant)(material, g) : 0);
      }
    }
    const Buffer<double> table(device_, lists);
    const int cells = mode_.mesh->plane().size();
    return sum_layers(
        device_, {cells, mode_.values.slab().count},
        WeighWithAdjoint{mode_.values.data(), adjoint_.values.data(), cells, groups, cell_kinds_.data(),
                         layer_kinds_.data(), materials_.data(), volumes_.data(), table.data()});
  }

 private:
  Device device_;
  const Flux& mode_;
  const Flux& adjoint_;
  Buffer<int> cell_kinds_;
  Buffer<std::int64_t> layer_kinds_;
  Buffer<int> materials_;
  Buffer<double> volumes_;
};

}  // namespace

void report_kinetics_parameters(const Flux& mode, const Flux& adjoint, Value& summary) {
  const Model& model = mode.mesh->model();
  if (!model.has_beta && !model.has_velocity) return;
  const Scales scales(mode.values.device(), mode, adjoint);
  const double fission = scales.weigh([](const Material& material, int g) { return material.chi[g]; });
  if (model.has_beta) {
    std::vector<double> fractions(model.materials[0].families());
    for (int family = 0; family < std::ssize(fractions); ++family) {
      fractions[family] = scales.weigh([&](const Material& material, int g) {
        return material.beta[family] * material.chi_delayed[family * model.groups + g];
      }) / fission;
    }
    summary["beta_eff"] = std::accumulate(fractions.begin(), fractions.end(), 0.0);
    summary["beta_eff_by_family"] = fractions;
  }
  if (model.has_velocity) {
    summary["generation_time"] = scales.weigh(nullptr, [](const Material& material, int g) {
      return 1 / material.velocity[g];
    }) / fission;
  }
}

}  // namespace isobit::reactor
