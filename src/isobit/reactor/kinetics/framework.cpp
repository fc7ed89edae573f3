#include "isobit/reactor/kinetics/framework.hpp"

#include "isobit/reactor/drift/fuel_flow.hpp"

namespace isobit::reactor {
namespace {

template <class... Items>
Value list_of(const Items&... items) {
  return std::vector<Value>{items...};
}

Value paths_of(const FuelFlow& flow) {
  return list_of(flow.fractions, std::vector<int>(flow.open.begin(), flow.open.end()));
}

}  // namespace

Value framework_of(const Task& task) {
  const Model& model = task.model;
  const Geometry& geometry = model.geometry;
  const MeshRequest& mesh = task.mesh;
  const Method& method = task.method;
  Value framework;
  framework["the geometry"] = list_of(static_cast<int>(geometry.shape), geometry.pitch, geometry.widths[0],
                                      geometry.widths[1], geometry.widths[2]);
  framework["the map of materials"] = geometry.materials;
  for (int axis = 0; axis < 3; ++axis)
    framework["the mesh"].push_back(
        list_of(mesh.widest[axis], mesh.cells[axis], mesh.cuts, mesh.equal_volumes));
  for (const Boundary& boundary : model.boundaries)
    framework["the boundaries"].push_back(list_of(static_cast<int>(boundary.kind), boundary.ratio));
  framework["the number of groups or families"] = list_of(model.groups, model.decay.size());
  framework["the map of rods"] = model.bank_map;
  for (const Bank& bank : model.banks) framework["the map of rods"].push_back(bank.name);
  framework["rods.worths"] = task.worth_points;
  framework["[run]"] = list_of(method.nodal, method.tolerance, method.max_iterations, task.estimate_error);
  framework["the initial power"] = task.watts;
  const std::optional<Search>& search = task.search;
  framework["[search]"] =
      search ? list_of(search->parameter, search->lowest, search->highest, search->k_eff) : Value();
  framework["whether the fuel heats up"] = model.timeline->heating.has_value();
  framework["where fuel flows"] = model.flow ? paths_of(*model.flow) : Value();
  const std::optional<double> loop_time = model.flow ? model.flow->loop_time : std::nullopt;
  framework["flow.loop_time or the decay in the loop"] =
      loop_time ? list_of(*loop_time, model.decay) : Value();
  return framework;
}

}  // namespace isobit::reactor
