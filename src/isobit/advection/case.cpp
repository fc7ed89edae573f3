#include "isobit/advection/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "isobit/advection/case_grid.hpp"
#include "isobit/advection/problem.hpp"
#include "isobit/advection/step_choice.hpp"

namespace isobit::advection {
namespace {

// A formula that is plainly zero is no source.
std::optional<GivenFormula> read_source(const Setting& table, const flow::Domain& domain) {
  GivenFormula source = given_formula(table.get("source", 0), domain);
  if (source.formula.is_constant() && source.formula.evaluate() == 0) return {};
  return source;
}

Quantity read_quantity(const Setting& table, const Setting& initial, const flow::Domain& domain) {
  Quantity quantity{.name = table.name(), .units = table.get("units", "").text()};
  if (initial.is_table()) {
    quantity.initial.origin = origin_of(initial);
    quantity.initial_array = StartingArray::named_by(initial, domain);
  } else {
    quantity.initial = given_formula(initial, domain);
  }
  if (table.has("exact")) quantity.exact = given_formula(table["exact"], domain);
  quantity.source = read_source(table, domain);
  quantity.decay = table.get("decay", 0).non_negative();
  if (const auto half_life = table.find("half_life")) {
    if (table.has("decay")) half_life->fail("give it or `decay`, not both");
    quantity.decay = std::numbers::ln2 / half_life->positive();
  }
  return quantity;
}

Quantity read_tracer(const Setting& table, const Model& model) {
  table.allow_only({"initial", "exact", "source", "decay", "half_life", "units", "inflow", "bounds"});
  if (table.name() == "density") table.fail("that name is taken; choose another");
  Quantity tracer = read_quantity(table, table["initial"], model.domain());
  tracer.inflow = given_formula(table.get("inflow", 0), model.domain());
  const auto has_inflow = [](const auto& ends) { return ends[0].inflow || ends[1].inflow; };
  if (table.has("inflow") && !model.masked.inflow && std::ranges::none_of(model.ends, has_inflow)) {
    table["inflow"].fail(
        "no density flows in to carry it; give a boundary an inflow, such as { inflow = 1 }");
  }
  if (model.masked.inflow && !tracer.inflow.formula.is_constant()) {
    table["inflow"].fail("must be a number, as velocity.masked has an inflow");
  }
  if (const auto bounds = table.find("bounds")) {
    const std::vector<Setting> items = bounds->items(2);
    tracer.bounds = {items[0].number(), items[1].number()};
    if (items[0].number() > items[1].number()) bounds->fail("must be [lowest, highest]");
  }
  return tracer;
}

void read_quantities(const Setting& root, Model& model) {
  const std::vector<Setting> tracers = root.section("tracer").entries();
  const Setting density = tracers.empty() ? root["density"] : root.section("density");
  density.allow_only({"initial", "exact", "source", "decay", "half_life", "units", "non_negative"});
  model.quantities = {read_quantity(density, tracers.empty() ? density["initial"] : density.get("initial", 1),
                                    model.domain())};
  if (const auto non_negative = density.find("non_negative")) {
    model.non_negative = non_negative->boolean();
    if (!non_negative->boolean() && !tracers.empty())
      non_negative->fail("must be true for a density with tracers");
  }
  if (!tracers.empty()) model.non_negative = true;
  for (const Setting& tracer : tracers) model.quantities.push_back(read_tracer(tracer, model));
}

void read_run(const Setting& run, Model& model) {
  run.allow_only({"time", "steps", "step", "tolerance", "order", "transverse"});
  model.end = run["time"].positive();
  model.end_origin = origin_of(run["time"]);
  const std::array ways{"steps", "step", "tolerance"};
  if (std::ranges::count_if(ways, [&](const char* key) { return run.has(key); }) > 1) {
    run.fail("give only one of `steps`, `step` and `tolerance`");
  }
  if (run.has("steps")) model.step = model.end / static_cast<double>(run["steps"].integer(1, kMostSteps));
  if (const auto step = run.find("step")) {
    model.step = step->positive();
    if (model.end / step->positive() > kMostSteps) step->fail(fmt::format("makes over {} steps", kMostSteps));
  }
  const Setting tolerance = run.get("tolerance", 1e-3);
  model.tolerance = tolerance.positive();
  if (model.tolerance < 1e-14 || model.tolerance > 1) tolerance.fail("must be from 1e-14 to 1");
  if (run.has("transverse")) model.transverse = run["transverse"].boolean();
}

void read_scheme(const Setting& run, Model& model) {
  // Tracers often have sharp edges, which a higher order keeps sharper.
  const Setting order = run.get("order", model.has_tracers() ? 11 : 5);
  model.order = static_cast<int>(order.integer(5, 11));
  if (model.order % 2 == 0) order.fail("must be 5, 7, 9 or 11");
  if (model.transverse == true && (model.may_have_mask() || model.domain().on_sphere())) {
    run["transverse"].fail("cannot be used on a sphere, or with solid or masked cells; remove it");
  }
}

void read_output(const Setting& output, Model& model) {
  constexpr double kMostSnapshots = 1e6;
  const double slack = 1e-12 * model.end;
  output.allow_only({"times", "every"});
  std::vector<double>& times = model.snapshots;
  for (const Setting& item : output.get("times", Value::array()).items()) {
    times.push_back(item.non_negative());
    if (times.back() > model.end + slack) item.fail(fmt::format("is after run.time, {}", model.end));
  }
  if (const auto every = output.find("every")) {
    const double interval = every->positive();
    if (model.end / interval > kMostSnapshots) every->fail("makes over a million snapshots; make it longer");
    for (int n = 0; n * interval <= model.end + slack; ++n) times.push_back(n * interval);
  }
  for (double& time : times) time = time > model.end - slack ? model.end : time;
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end(), [&](double a, double b) { return b - a < slack; }),
              times.end());
}

}  // namespace

std::unique_ptr<Problem> read_case(const Setting& root) {
  root.allow_only({"grid", "boundary", "velocity", "density", "tracer", "run", "output"});
  Model model;
  read_run(root["run"], model);
  const flow::Domain domain = read_grid(root, model);
  const Setting velocity = root["velocity"];
  model.velocity = flow::read_velocity(velocity, domain, model.end);
  model.velocity_origin = origin_of(velocity);
  if (velocity.has("masked")) model.masked = read_masked(velocity["masked"]);
  read_quantities(root, model);
  read_scheme(root["run"], model);
  read_output(root.section("output"), model);
  return make_problem(std::move(model));
}

}  // namespace isobit::advection
