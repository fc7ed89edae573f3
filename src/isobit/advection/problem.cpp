#include "isobit/advection/problem.hpp"

#include <algorithm>

#include "isobit/advection/itinerary.hpp"
#include "isobit/advection/solver.hpp"
#include "isobit/flow/formula_field.hpp"

namespace isobit::advection {
namespace {

double product_of_sizes(const flow::Domain& domain, int more) {
  double product = 1;
  for (int axis = 0; axis < domain.dimensions; ++axis) product *= domain.axes[axis].cells + more;
  return product;
}

double bytes_of(const Model& model) {
  const flow::Domain& domain = model.domain();
  const double cells = product_of_sizes(domain, 0);
  const double faces = product_of_sizes(domain, 1);
  // One to sweep into. Tracers need another, two at the faces, and two to average them by mass.
  double fields = model.has_tracers() ? 6 : 1;
  for (const Quantity& quantity : model.quantities) {
    fields += 1 + (quantity.source ? flow::arrays_of(quantity.source->formula) : 0);
  }
  double bytes = fields * cells * sizeof(double) + model.velocity.device_bytes(faces);
  if (model.may_have_mask()) {
    bytes +=
        faces * (2 + domain.dimensions * sizeof(Reach) + (model.has_open_boundary() ? sizeof(Exchange) : 0));
  }
  return bytes;
}

// Edges, and the coordinates and weights of the points of averages, which on a line can outweigh the fields.
// Only a source needs all those of the last axis at once.
double axis_bytes(const Model& model) {
  const flow::Domain& domain = model.domain();
  double values = 0;
  for (int axis = 0; axis < domain.dimensions; ++axis)
    values += domain.axes[axis].cells * (axis + 1 < domain.dimensions || model.has_sources() ? 20.0 : 2.0);
  return values * sizeof(double);
}

struct Estimate {
  std::int64_t steps;
  double courant;
};

// From a survey that is cheap whatever the grid: of a coarser grid for formulas, and of small files only.
std::optional<Estimate> estimate_steps(Model model) {
  flow::Domain& domain = model.velocity.domain;
  const flow::Axis& last = domain.axes[domain.dimensions - 1];
  const auto estimate = [&, layers = last.cells]() -> Estimate {
    const StepChoice steps = choose_steps(Terrain(model, Device::cpu()));
    return {Itinerary(model, steps).steps_left(), steps.courant * layers / last.cells};
  };
  double work = 0;
  for (const auto& component : model.velocity.components) {
    const auto* file = std::get_if<flow::FileComponent>(&component);
    if (file == nullptr) continue;
    const auto levels =
        std::ranges::count_if(file->times, [&](double time) { return time >= 0 && time <= model.end; });
    work +=
        static_cast<double>(levels + 1) * (product_of_sizes(domain, 1) + model.velocity.level_bytes() / 8);
  }
  if (work > 1e7) return {};
  if (work > 0) return estimate();
  for (flow::Axis& axis : domain.axes) axis.cells = std::min(axis.cells, domain.dimensions == 3 ? 16 : 48);
  try {
    return estimate();
  } catch (const std::runtime_error&) {
    return {};  // the fault may lie at a point that the real grid does not have
  }
}

class AdvectionProblem : public Problem {
 public:
  explicit AdvectionProblem(Model model) : model_(std::move(model)) {}

  Plan plan() const override {
    const flow::Domain& domain = model_.domain();
    const double cells = product_of_sizes(domain, 0);
    const std::optional<Estimate> estimate = estimate_steps(model_);
    Plan plan;
    plan.description["method"] = "conservative semi-Lagrangian";
    plan.description["order"] = model_.order;
    plan.description["cells"] = cells < 1e18 ? Value(static_cast<std::int64_t>(cells)) : Value(cells);
    plan.description["tracers"] = model_.quantities.size() - 1;
    plan.description["steps_estimate"] = estimate ? Value(estimate->steps) : Value();
    plan.defaults["run"]["order"] = model_.order;

    plan.device_bytes = bytes_of(model_) + axis_bytes(model_);
    plan.host_bytes = model_.velocity.level_bytes() + axis_bytes(model_);
    plan.size_location = model_.size_origin.location;
    plan.size_advice = "use a smaller grid.size";
    plan.snapshot_bytes =
        cells * sizeof(double) * static_cast<double>(model_.quantities.size() * model_.snapshots.size());

    const int layers = domain.axes[domain.dimensions - 1].cells;
    plan.most_ranks = domain.dimensions == 1 ? 1 : std::max(1, layers / 2);
    const double halos = 2 * model_.halo_for(estimate ? estimate->courant : 0);
    plan.rank_bytes = bytes_of(model_) * std::min(halos / layers, 1.0) + axis_bytes(model_);
    plan.resumable = true;
    plan.end_keys = {"run.time", "run.steps", "output.times"};

    const double guess = std::max(1000.0, model_.end / model_.step.value_or(model_.end));
    const double sweeps = (estimate ? static_cast<double>(estimate->steps) : guess) *
                          (2 * domain.dimensions - 2 + (domain.dimensions == 1 ? 1 : 0)) *
                          (model_.has_sources() ? 3 : 1) *
                          static_cast<double>(2 * model_.quantities.size() - 1);
    plan.core_seconds = (sweeps + 50) * cells * 5e-9;
    plan.gpu_seconds = (sweeps + 50) * (cells * 3e-11 + 3e-5);
    return plan;
  }

  std::unique_ptr<Solver> start(const Device& device) const override { return start_solver(model_, device); }

 private:
  Model model_;
};

}  // namespace

std::unique_ptr<Problem> make_problem(Model model) {
  return std::make_unique<AdvectionProblem>(std::move(model));
}

}  // namespace isobit::advection
