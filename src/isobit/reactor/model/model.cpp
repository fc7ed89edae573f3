#include "isobit/reactor/model/model.hpp"

#include <algorithm>

namespace isobit::reactor {

Model adjoint_of(const Model& model) {
  Model adjoint = model;
  adjoint.adjoint = true;
  adjoint.flow = nullptr;
  for (Material& material : adjoint.materials) material = adjoint_of(material);
  for (Material& material : adjoint.rodded) material = adjoint_of(material);
  for (Boundary& boundary : adjoint.boundaries) std::ranges::reverse(boundary.ratio);
  return adjoint;
}

Model prompt_only(Model model) {
  for (Material& material : model.materials) material.chi = material.prompt;
  for (Material& material : model.rodded) material.chi = material.prompt;
  return model;
}

bool any_material(const Model& model, bool (Material::*test)() const) {
  const std::vector<int>& regions = model.geometry.materials;
  for (std::size_t region = 0; region < regions.size(); ++region) {
    const int material = regions[region];
    if (material == kNone) continue;
    if ((model.materials[material].*test)()) return true;
    const bool has_rod = !model.banks.empty() && model.bank_map[region % model.bank_map.size()] != kNone;
    if (has_rod && (model.rodded[material].*test)()) return true;
  }
  return false;
}

}  // namespace isobit::reactor
