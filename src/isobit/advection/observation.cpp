#include "isobit/advection/observation.hpp"

#include <fmt/core.h>

#include "isobit/compute/exact_sum.hpp"
#include "isobit/compute/launch.hpp"
#include "isobit/flow/formula_field.hpp"
#include "isobit/formula/algebra.hpp"
#include "isobit/formula/operation.hpp"

namespace isobit::advection {
namespace {

// A cell's mixing ratio is the mean by mass, which differs from the plain mean where the density varies.
void average_ratio(const Terrain& terrain, const Formula& ratio, const Formula& density, double time,
                   double* values) {
  terrain.average(ratio, ratio, time, values);
  if (density.is_constant() || ratio.is_constant()) return;
  const Extent& cells = terrain.cells().extent;
  const Formula product = combine(Operation::kMultiply, density, ratio);
  Buffer<double> products(terrain.device(), cells.size());
  Buffer<double> densities(terrain.device(), cells.size());
  terrain.average(product, product, time, products.data());
  terrain.average(density, product, time, densities.data());
  launch(terrain.device(), cells, WeighRatio{cells, densities.data(), products.data(), values});
}

// `mass` is null for the density.
Range start(const Terrain& terrain, const double* mass, Substance& substance) {
  const Quantity& quantity = *substance.quantity;
  if (quantity.initial_array) {
    quantity.initial_array->load(substance.values);
  } else {
    average_ratio(terrain, quantity.initial.formula,
                  mass == nullptr ? Formula(1) : terrain.model().density().initial.formula, 0,
                  substance.values.data());
  }
  const Range range = terrain.total(Settle{terrain.cells(), mass, substance.values.data()});
  if (range.is_finite()) return range;
  if (quantity.initial_array) quantity.initial.origin.refuse("the array has gaps in fluid cells; fill them");
  quantity.initial.origin.fail_on_nan("in some cell");
}

void start_density(const Terrain& terrain, State& state) {
  const Model& model = terrain.model();
  const double lowest = start(terrain, nullptr, state.density()).low.value;
  state.non_negative = model.non_negative.value_or(lowest >= 0);
  if (state.non_negative && lowest < 0) {
    model.density().initial.origin.refuse(fmt::format(
        "is negative ({:.6g}) in some cell, but {}; wrap it in max(0, ...)", lowest,
        model.has_tracers() ? "a density that carries tracers cannot be" : "density.non_negative is set"));
  }
}

void start_tracer(const Terrain& terrain, const State& state, Substance& tracer) {
  const Quantity& quantity = *tracer.quantity;
  const Range range = start(terrain, state.density().values.data(), tracer);
  tracer.low = range.low.value;
  tracer.high = range.high.value;
  if (!quantity.bounds) return;
  const auto [low, high] = *quantity.bounds;
  const double rounding = 1e-14 * std::max(std::fabs(low), std::fabs(high));
  if (tracer.low < low - rounding || tracer.high > high + rounding) {
    quantity.initial.origin.refuse(
        fmt::format("runs from {:.9g} to {:.9g}, outside `bounds`; widen them", tracer.low, tracer.high));
  }
  tracer.low = low;
  tracer.high = high;
}

Seen seen(const Terrain& terrain, const State& state, const Substance& substance) {
  return {terrain.cells(), state.density().values.data(),
          &substance == &state.density() ? nullptr : substance.values.data()};
}

}  // namespace

State initial_state(const Terrain& terrain, double* scratch) {
  State state;
  for (const Quantity& quantity : terrain.model().quantities) {
    Substance& substance = state.substances.emplace_back();
    substance.quantity = &quantity;
    substance.values = terrain.cell_field<double>();
    if (state.substances.size() == 1) {
      start_density(terrain, state);
    } else {
      start_tracer(terrain, state, substance);
    }
    const Holding holding = holding_of(terrain, state, substance, scratch);
    substance.budget.initial = holding.mass;
    substance.budget.note_held(holding.absolute_mass);
    if (!quantity.source) continue;
    const Formula& source = quantity.source->formula;
    substance.source = flow::formula_field(terrain.device(), source, terrain.source_points(source));
  }
  return state;
}

void show(const Terrain& terrain, const State& state, const Substance& substance, double* shown) {
  launch(terrain.device(), terrain.cells().extent, Show{seen(terrain, state, substance), shown});
}

Range range_of(const Terrain& terrain, const State& state, const Substance& substance) {
  return terrain.total(FindRange{seen(terrain, state, substance)});
}

Holding holding_of(const Terrain& terrain, const State& state, const Substance& substance, double* scratch) {
  const double absolute_mass = terrain.total(Weigh{seen(terrain, state, substance), scratch});
  const double* masses = &substance == &state.density() ? substance.values.data() : scratch;
  if (!std::isfinite(absolute_mass))
    throw RunError("the mass of " + substance.quantity->name + " is not finite");
  const Device& device = terrain.device();
  ExactSum mass;
  for (const ExactSum& part :
       device.ranks().gather_each(exact_total(device, masses, terrain.cells().extent.size())))
    mass.merge(part);
  return {mass.value(), absolute_mass};
}

Comparison compare(const Terrain& terrain, const State& state, const Substance& substance,
                   const GivenFormula& exact, double time, double* scratch) {
  const std::optional<GivenFormula>& density = terrain.model().density().exact;
  const bool is_tracer = &substance != &state.density();
  average_ratio(terrain, exact.formula, density && is_tracer ? density->formula : Formula(1), time, scratch);
  const Comparison sums = terrain.total(Compare{seen(terrain, state, substance), scratch});
  if (!std::isfinite(sums.exact.absolute)) exact.origin.fail_on_nan("in some cell");
  return sums;
}

}  // namespace isobit::advection
