#include "isobit/reactor/drift/delayed.hpp"

#include "isobit/reactor/solve/launch_cells.hpp"

namespace isobit::reactor {
namespace {

std::vector<std::int64_t> first_kinds(const Mesh& mesh, const Slab& slab) {
  std::vector<std::int64_t> kinds(slab.count);
  for (int layer = 0; layer < slab.count; ++layer)
    kinds[layer] = std::int64_t{mesh.layer_kinds()[slab.first + layer]} * mesh.plane_kind_count();
  return kinds;
}

std::vector<drift::Kind> kinds_of(const Mesh& mesh) {
  std::vector<drift::Kind> kinds(mesh.kinds());
  for (std::int64_t kind = 0; kind < mesh.kinds(); ++kind) {
    const Cell cell = mesh.cell_of_kind(kind);
    kinds[kind] = {cell.material, cell.volume};
  }
  return kinds;
}

std::vector<double> constants_of(const Mesh& mesh) {
  const Model& model = mesh.model();
  std::vector<double> constants;
  for (const Material& material : mesh.materials()) {
    for (const std::vector<double>* values : {&material.nu_fission, &material.prompt, &material.beta})
      constants.insert(constants.end(), values->begin(), values->end());
    for (int g = 0; g < model.groups; ++g) {
      for (int family = 0; family < material.families(); ++family)
        constants.push_back(model.decay[family] * material.chi_delayed[family * model.groups + g]);
    }
  }
  return constants;
}

}  // namespace

FissionTable::FissionTable(const Device& device, const Mesh& mesh, const Slab& slab)
    : plane_kinds_(device, mesh.plane_kinds()),
      layer_kinds_(device, first_kinds(mesh, slab)),
      kinds_(device, kinds_of(mesh)),
      constants_(device, constants_of(mesh)),
      view_{mesh.model().groups, static_cast<int>(mesh.model().decay.size()),
            mesh.plane().size(), plane_kinds_.data(),
            layer_kinds_.data(), kinds_.data(),
            constants_.data()} {}

DelayedSource::DelayedSource(const Mesh& mesh, Level& level)
    : level_(level),
      table_(level.device(), mesh, level.flux().slab()),
      drift_(level.device(), *mesh.model().flow, mesh, mesh.model().decay),
      sources_(level.make_field(table_.view().families)),
      precursors_(level.make_field(table_.view().families)),
      emission_(level.make_field(table_.view().groups)) {
  level.set_emission(&emission_);
}

void DelayedSource::keep_prompt() {
  launch_cells(level_.device(), level_.extent(), level_.shape().groups,
               drift::KeepPrompt<0>{table_.view(), level_.view().rows});
}

void DelayedSource::update(double lambda, double tolerance) {
  launch(level_.device(), level_.extent(),
         drift::BearPrecursors{table_.view(), level_.flux().data(), lambda, sources_.data()});
  drift_.solve(sources_, 0, tolerance, precursors_);
  launch(level_.device(), level_.extent(),
         drift::EmitNeutrons{table_.view(), precursors_.data(), emission_.data()});
}

double effective_delayed_fraction(const Flux& flux, const Flux& adjoint) {
  const Device& device = flux.values.device();
  const FissionTable table(device, *flux.mesh, flux.values.slab());
  const drift::Sums<2> sums = sum_layers(device, {table.view().cells, flux.values.slab().count},
                                         drift::WeighNeutrons{table.view(), flux.values.data(), flux.lambda,
                                                              flux.precursors.data(), adjoint.values.data()});
  return sums[1] / (sums[0] + sums[1]);
}

}  // namespace isobit::reactor
