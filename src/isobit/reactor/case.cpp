#include "isobit/reactor/case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isobit/reactor/drift/fuel_flow.hpp"
#include "isobit/reactor/input/geometry.hpp"
#include "isobit/reactor/input/model.hpp"
#include "isobit/reactor/input/schedule.hpp"
#include "isobit/reactor/input/search.hpp"
#include "isobit/reactor/kinetics/transient.hpp"
#include "isobit/reactor/model/multiplication.hpp"
#include "isobit/reactor/study/sizing.hpp"
#include "isobit/reactor/study/study.hpp"

namespace isobit::reactor {
namespace {

Method read_method(const Setting& run, const Model& model) {
  const Geometry& geometry = model.geometry;
  Method method;
  const Setting name = run.get("method", geometry.radial() || model.flow ? "finite-difference" : "nodal");
  method.nodal = name.choice({"finite-difference", "nodal"}) == 1;
  if (method.nodal && geometry.radial())
    name.fail(R"(the nodal method needs a Cartesian or hexagonal core; use "finite-difference")");
  method.sor = run.get("iteration", "multigrid").choice({"multigrid", "sor"}) == 1;
  // An error in k_eff moves the power of a transient by itself over the delayed fraction.
  const Setting tolerance = run.get("tolerance", model.timeline ? 1e-8 : 1e-6);
  method.tolerance = tolerance.positive();
  if (method.tolerance > 0.01) tolerance.fail("must be 0.01 or less");
  const int limit = method.sor ? 10'000 : 500;
  method.max_iterations = static_cast<int>(run.get("max_iterations", limit).integer(1, 1'000'000'000));
  return method;
}

int read_worth_points(const Setting& rods) {
  const Setting worths = rods.get("worths", false);
  if (worths.value().kind() == Value::Kind::kBoolean) return worths.boolean() ? 2 : 0;
  return static_cast<int>(worths.integer(2, 1000));
}

// Where the first material with this key has it.
std::optional<Setting> first_given(const Setting& root, std::string_view key) {
  for (const Setting& material : root["material"].entries()) {
    if (material.has(key)) return material[key];
  }
  return std::nullopt;
}

// The cells along two sides that are joined by a turn must pair up.
void check_seams(const Model& model, const Division& division, const Setting& geometry) {
  const auto counts = [&](int axis, bool reversed) {
    std::vector<double> cells;
    for (const Piece& piece : division.axes[axis]) cells.push_back(piece.cells);
    if (reversed) std::ranges::reverse(cells);
    return cells;
  };
  for (int face = 0; face < 4 && model.geometry.cartesian(); ++face) {
    if (!model.is_joined(face, Boundary::Kind::kRotational)) continue;
    const int along = 1 - face / 2;
    const bool upper = model.is_joined(2 * along + 1, Boundary::Kind::kRotational);
    const bool quarter = upper || model.is_joined(2 * along, Boundary::Kind::kRotational);
    if (counts(along, upper) != (quarter ? counts(face / 2, face % 2 == 1) : counts(along, true))) {
      geometry.fail("the cells along the rotational sides do not pair up; use the same mesh for both");
    }
  }
}

// By these a user can tell that the constants, perhaps from another program's file, are the ones meant.
Value k_infinity_of_fuels(const Setting& table, const std::vector<Material>& materials) {
  Value by_name;
  for (std::size_t index = 0; const std::string& name : table.value().keys()) {
    Material medium = materials[index++];
    if (!medium.fissions()) continue;
    std::ranges::fill(medium.buckling, 0);
    const double k = multiplication(medium);
    if (std::isfinite(k)) by_name[name] = k;
  }
  return by_name;
}

class ReactorProblem : public Problem {
 public:
  explicit ReactorProblem(const Setting& root) {
    task_.model = read_model(root, warnings_);
    const Setting run = root.section("run");
    run.allow_only({"method", "iteration", "tolerance", "max_iterations", "adjoint", "estimate_error"});
    task_.method = read_method(run, task_.model);
    task_.adjoint = run.get("adjoint", false).boolean();
    if (root.has("transient")) read_transient(root);
    task_.estimate_error = run.get("estimate_error", true).boolean();
    task_.worth_points = read_worth_points(root.section("rods"));
    if (root.has("search")) task_.search = read_search(root);
    const Setting power = root.section("power");
    if (power.has("watts")) task_.watts = power["watts"].positive() * power.get("fraction", 1).positive();
    read_mesh_of(root);
    check_sources(root);
    check_factors(root);
    k_infinity_ = k_infinity_of_fuels(root["material"], task_.model.materials);
  }

  Plan plan() const override {
    Plan plan = plan_of(task_);
    if (!k_infinity_.keys().empty()) plan.description["k_infinity"] = k_infinity_;
    plan.warnings = warnings_;
    plan.size_location = size_location_;
    plan.size_advice = "use a wider geometry.mesh";
    Value& run = plan.defaults["run"];
    run["method"] = task_.method.name();
    run["iteration"] = task_.method.iteration();
    run["tolerance"] = task_.method.tolerance;
    if (schedule_) plan_transient(task_, *schedule_, plan);
    return plan;
  }

  std::unique_ptr<Solver> start(const Device& device) const override {
    if (schedule_) return start_transient(task_, *schedule_, device);
    return std::make_unique<Study>(task_, device);
  }

 private:
  void read_transient(const Setting& root) {
    schedule_ = read_schedule(root["transient"]);
    if (task_.method.sor) root["run"]["iteration"].fail(R"(a transient needs "multigrid")");
    if (const auto& flow = task_.model.flow; flow && schedule_->end > flow->last_time) {
      root["transient"]["end"].fail(
          fmt::format("is after {} s, the last time in the file of the flow", flow->last_time));
    }
    // The adjoint weights the reactivity.
    task_.adjoint = true;
  }

  void read_mesh_of(const Setting& root) {
    const Setting geometry = root["geometry"];
    task_.mesh = read_mesh(geometry, task_.model);
    size_location_ = geometry.location();
    for (const char* key : {"cells", "cuts", "mesh"}) {
      if (geometry.has(key)) size_location_ = geometry[key].location();
    }
    const Division division = divide(task_.model, task_.mesh, task_.method.nodal);
    if (!(count_cells(task_.model, division) < 1e30))
      throw InputError(size_location_,
                       "the mesh has over 1e30 cells, too many for memory; use a wider geometry.mesh");
    check_seams(task_.model, division, geometry);
    if (task_.mesh.is_open() && !task_.estimate_error) {
      root["run"]["estimate_error"].fail(
          "the mesh is chosen by that estimate; give geometry.mesh to go without it");
    }
  }

  void check_sources(const Setting& root) {
    const Model& model = task_.model;
    const auto source = first_given(root, "source");
    if (source && any_material(model, &Material::emits)) task_.source = source->location();
    const bool needs_fuel = !task_.source || task_.adjoint || task_.worth_points > 0;
    if (needs_fuel && !any_material(model, &Material::fissions)) {
      root["material"].fail(
          "the core has no fuel, so it has no k_eff; give a material in the map a nu_fission" +
          std::string(task_.source ? "" : " or a source"));
    }
    if ((!task_.source || schedule_) && !any_material(model, &Material::heats)) {
      root["material"].fail(
          "no material in the map makes power; give the fuel's fission, or leave that key out");
    }
    if (task_.source && task_.search)
      root["search"].fail("a search is for k_eff, which a source does not change; remove one of them");
    if (task_.source && task_.watts > 0)
      root["power"]["watts"].fail("the source sets the power; remove one of them");
  }

  void check_factors(const Setting& root) {
    const auto factors = first_given(root, "discontinuity");
    if (!factors) return;
    if (!task_.model.geometry.cartesian())
      factors->fail("discontinuity factors need a slab, xy or xyz core; remove them");
    if (task_.method.nodal) return;
    warnings_.emplace_back(
        R"(finite differences ignore the discontinuity factors; run.method = "nodal" uses them)");
  }

  Task task_;
  std::optional<Schedule> schedule_;
  std::vector<std::string> warnings_;
  Location size_location_;
  Value k_infinity_;
};

}  // namespace

std::unique_ptr<Problem> read_case(const Setting& root) { return std::make_unique<ReactorProblem>(root); }

}  // namespace isobit::reactor
