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
  // One to sweep into, and one for exact values. Tracers need as many again, and two at the faces.
  double fields = model.has_tracers() ? 6 : 2;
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

// Coordinates and weights of the points of averages, which in 1D outweigh the fields.
double axis_bytes(const flow::Domain& domain) {
  constexpr double kValuesForEachCell = 20;
  return kValuesForEachCell * sizeof(double) *
         (1.0 * domain.axes[0].cells + domain.axes[1].cells + domain.axes[2].cells);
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

    plan.device_bytes = bytes_of(model_) + axis_bytes(domain);
    plan.host_bytes = model_.velocity.level_bytes() + axis_bytes(domain);
    plan.size_location = model_.size_origin.location;
    plan.size_advice = "use a smaller grid.size";

    const int layers = domain.axes[domain.dimensions - 1].cells;
    plan.most_ranks = domain.dimensions == 1 ? 1 : std::max(1, layers / 2);
    const double halos = 2.5 * (estimate ? estimate->courant : 0) + model_.order + 7;
    plan.rank_bytes = bytes_of(model_) * std::min(halos / layers, 1.0) + axis_bytes(domain);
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
