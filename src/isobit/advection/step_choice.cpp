#include "isobit/advection/step_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/advection/variation.hpp"
#include "isobit/arithmetic/elementary.hpp"
#include "isobit/flow/formula_field.hpp"

namespace isobit::advection {
namespace {

// The most that a step times the rate of stretching may be. A cell then comes from no less than e^-0.6 of
// one.
constexpr double kMostStretch = 0.6;
constexpr double kMostCourant = 1e8;
// Beside a wall of steps, a longer move along one axis piles mass up that the other axis should have led
// past.
constexpr double kCourantWithMask = 2;
constexpr int kFewestSamples = 256;

/// The flow's extremes, in cells and time.
struct FlowRates {
  std::array<double, 3> speeds{};
  double peak = 0;
  double stretch = 0;
  double deformation = 0;
  bool is_sampled = false;  ///< some component is known only from samples in time
};

// How fast a field can change for a parcel that moves with the flow.
double change_along_paths(const Variation& field, const FlowRates& flow) {
  double rate = field.rate;
  for (int axis = 0; axis < 3; ++axis) rate = std::max(rate, flow.speeds[axis] * field.slopes[axis]);
  return rate;
}

// For a wave, the square of its rate of change over this is its second derivative over its size.
double wave_scale(double swing, double size) { return std::sqrt(swing) * std::sqrt(size); }

FlowRates rates_of(const Terrain& terrain, int most_samples) {
  FlowRates rates;
  std::array<Variation, 3> components;
  double swing = 0;
  for (int axis = 0; axis < 3; ++axis) {
    flow::TimeField* field = terrain.velocity(axis);
    if (field == nullptr) continue;
    const double spacing = terrain.spacing(axis);
    components[axis] =
        variation_of(terrain, {terrain.cells(), axis}, *field, terrain.model().velocity_origin, most_samples);
    rates.is_sampled = rates.is_sampled || field->knots(terrain.model().end).empty();
    rates.speeds[axis] = components[axis].size() / spacing;
    rates.peak = std::max(rates.peak, components[axis].peak / spacing);
    rates.stretch = std::max(rates.stretch, components[axis].stretch / spacing);
    swing = std::max(swing, components[axis].swing() / spacing);
  }
  if (swing == 0) return rates;
  const double scale = wave_scale(swing, std::ranges::max(rates.speeds));
  for (int axis = 0; axis < 3; ++axis) {
    const double change = change_along_paths(components[axis], rates) / terrain.spacing(axis);
    rates.deformation = std::max(rates.deformation, change / scale);
  }
  return rates;
}

class Demands {
 public:
  Demands(const Terrain& terrain, const FlowRates& flow, int most_samples)
      : terrain_(terrain), model_(terrain.model()), flow_(flow), most_samples_(most_samples) {}

  /// Steps for each unit of time. Each divisor inverts the error term of the rule that it serves.
  double of_flow() const {
    const double by_mask = terrain_.cells().kinds != nullptr ? flow_.peak / kCourantWithMask : 0;
    return std::max({flow_.deformation / std::sqrt(12 * model_.tolerance),
                     flow_.stretch / (0.8 * kMostStretch), flow_.peak / kMostCourant, by_mask});
  }

  double of(const Quantity& quantity) const {
    double demand = 0;
    if (quantity.source) {
      const double rate = relative_rate(*quantity.source, terrain_.source_points(quantity.source->formula),
                                        {terrain_.cells()});
      demand = rate / std::sqrt(std::sqrt(2880 * model_.tolerance));
    }
    if (model_.has_sources() || model_.has_open_boundary()) {
      demand = std::max(demand, quantity.decay / std::sqrt(12 * model_.tolerance));
    }
    for (int end = 0; end < 6; ++end) {
      const std::optional<GivenFormula>& inflow = model_.ends[end / 2][end % 2].inflow;
      if (!inflow || terrain_.velocity(end / 2) == nullptr) continue;
      demand = std::max(
          demand, of_inflow(&quantity == &model_.density() ? *inflow : quantity.inflow, end / 2, end % 2));
    }
    return demand;
  }

 private:
  double of_inflow(const GivenFormula& inflow, int axis, int side) const {
    GridPoints points = terrain_.source_points(inflow.formula);
    const std::vector<double>& edges = terrain_.whole_mesh().edges[axis];
    points[axis] = AxisPoints::at({side == 0 ? edges.front() : edges.back()});
    return relative_rate(inflow, points,
                         {.cells = {extent_of(points)}, .is_whole = axis == terrain_.slab_axis()}) /
           isobit::cbrt(125 * model_.tolerance);
  }

  double relative_rate(const GivenFormula& given, const GridPoints& points, const Places& places) const {
    if (given.formula.is_constant()) return 0;
    const auto field = flow::formula_field(terrain_.device(), given.formula, points);
    const Variation variation = variation_of(terrain_, places, *field, given.origin, most_samples_);
    if (variation.swing() == 0) return 0;
    return change_along_paths(variation, flow_) / wave_scale(variation.swing(), variation.size());
  }

  const Terrain& terrain_;
  const Model& model_;
  const FlowRates& flow_;
  int most_samples_;
};

double needed_steps(const Terrain& terrain, FlowRates& flow) {
  const Model& model = terrain.model();
  // A long run can afford to look more closely for quick changes.
  const double first_guess = model.end * Demands(terrain, flow, 0).of_flow();
  const int samples = static_cast<int>(std::clamp<double>(first_guess / 4, kFewestSamples, 1 << 14));
  if (samples >= 4 * kFewestSamples && flow.is_sampled) flow = rates_of(terrain, samples);
  const Demands demands(terrain, flow, samples);
  double demand = demands.of_flow();
  for (const Quantity& quantity : model.quantities) demand = std::max(demand, demands.of(quantity));
  return whole_count(model.end * demand);
}

}  // namespace

double whole_count(double count) { return std::max(1.0, std::ceil(count - std::min(1e-9 * count, 0.01))); }

StepChoice choose_steps(const Terrain& terrain) {
  const Model& model = terrain.model();
  FlowRates flow = rates_of(terrain, kFewestSamples);
  const double step = model.step ? std::min(*model.step, model.end) : model.end / needed_steps(terrain, flow);
  const double subdivision =
      whole_count(step * std::max(flow.stretch / kMostStretch, flow.peak / kMostCourant));
  if (!(model.end / step * subdivision <= kMostSteps)) {
    model.velocity_origin.refuse(
        fmt::format("the run would take over {} steps; look for a singular point, a wrong "
                    "unit or too long a run.time",
                    kMostSteps));
  }
  return {step, static_cast<std::int64_t>(subdivision), flow.peak * step / subdivision};
}

}  // namespace isobit::advection
