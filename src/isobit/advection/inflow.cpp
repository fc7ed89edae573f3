#include "isobit/advection/inflow.hpp"

#include <fmt/core.h>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/compute/launch.hpp"

namespace isobit::advection {
namespace {

using Times = std::array<double, Inlet::kTimes>;

// Just inside the period, so that an inflow that switches at its start or end is seen on the right side.
Times sample_times(const flow::Period& period) {
  const double inset = 1e-9 * (period.to - period.from);
  return {period.from + inset, period.instant, period.to - inset};
}

Times survival(const Substance& substance, const Times& times, double clock) {
  Times shares{};
  // The limit matters only to a step far longer than the life of what it moves.
  for (int n = 0; n < Inlet::kTimes; ++n)
    shares[n] = isobit::exp(std::min(substance.quantity->decay * (times[n] - clock), 100.0));
  return shares;
}

void widen(Substance& tracer, const Range& range) {
  tracer.low = std::min(tracer.low, range.low.value);
  tracer.high = std::max(tracer.high, range.high.value);
}

}  // namespace

Inflow::Inflow(const Terrain& terrain, int axis)
    : terrain_(terrain), axis_(axis), traffic_(terrain.model().quantities.size()) {
  for (int side = 0; side < 2; ++side) {
    const std::optional<GivenFormula>& density = terrain.model().ends[axis][side].inflow;
    if (!density || terrain.velocity(axis) == nullptr) continue;
    const End& end = ends_.emplace_back(make_end(side, *density));
    for (std::size_t n = 0; n < traffic_.size(); ++n) traffic_[n].ends[side] = end.profiles[n].data();
  }
}

Inflow::End Inflow::make_end(int side, const GivenFormula& density) const {
  const Model& model = terrain_.model();
  const Device& device = terrain_.device();
  End end{{terrain_.cells(), model.domain().dimensions, axis_, side, model.domain().axes}};
  end.inlet.corner[terrain_.slab_axis()] = terrain_.slab().first;
  const Ranks& ranks = device.ranks();
  end.is_here = axis_ != terrain_.slab_axis() || ranks.index() == side * (ranks.count() - 1);
  const Extent samples = end.inlet.samples();
  std::vector<const double*> variables;
  for (Buffer<double>& values : end.variables) {
    values = Buffer<double>(device, samples.size());
    variables.push_back(values.data());
  }
  for (Buffer<double>* values : {&end.compression, &end.density, &end.ratio}) {
    *values = Buffer<double>(device, samples.size());
  }
  for (const Quantity& quantity : model.quantities) {
    const GivenFormula& inflow = &quantity == &model.density() ? density : quantity.inflow;
    end.origins.push_back(&inflow.origin);
    end.formulas.emplace_back(device, inflow.formula, variables, samples);
    end.profiles.emplace_back(device, samples.x);
  }
  return end;
}

void Inflow::prepare(const flow::Period& period, const SweepLayout& layout, State& state) {
  for (End& end : ends_) {
    const std::size_t count = state.substances.size();
    std::vector<Range> ranges = terrain_.device().ranks().gather_equal<Range>(
        end.is_here ? fit_profiles(end, period, state) : std::vector<Range>(count));
    for (std::size_t n = count; n < ranges.size(); ++n) ranges[n % count] = ranges[n % count] + ranges[n];
    take_ranges(end, std::span(ranges).first(count), period.instant, state);
    if (terrain_.is_split() && axis_ == terrain_.slab_axis()) share_profiles(end, layout);
  }
  prepare_masked(period, state);
}

std::vector<Range> Inflow::fit_profiles(End& end, const flow::Period& period, const State& state) const {
  const Device& device = terrain_.device();
  Inlet& inlet = end.inlet;
  for (int axis = 0; axis < 3; ++axis) {
    if (flow::TimeField* velocity = terrain_.velocity(axis)) inlet.velocity[axis] = velocity->over(period);
  }
  inlet.axis_clocks = state.axis_clocks;
  inlet.source_clock = state.source_clock;
  inlet.times = sample_times(period);
  auto& [t, x, y, z] = end.variables;
  launch(device, inlet.samples(),
         PlaceSamples{inlet, {t.data(), x.data(), y.data(), z.data()}, end.compression.data()});

  FitProfiles fit{inlet, state.non_negative, end.compression.data()};
  std::vector<Range> ranges;
  for (std::size_t n = 0; n < state.substances.size(); ++n) {
    const Substance& substance = state.substances[n];
    double* values = n == 0 ? end.density.data() : end.ratio.data();
    end.formulas[n].evaluate(values);
    FitProfiles::Samples& samples = n == 0 ? fit.density : fit.tracer;
    samples = {values, survival(substance, inlet.times, state.decay_clock), substance.last_source};
    fit.profiles = end.profiles[n].data();
    ranges.push_back(reduce(device, fit.extent(), fit));
  }
  return ranges;
}

// What enters may travel past the slab at that end.
void Inflow::share_profiles(End& end, const SweepLayout& layout) const {
  const Device& device = terrain_.device();
  const LayerMoves moves(device.ranks(), {0, end.is_here ? 1 : 0, 1}, 0,
                         layout.reaches(end.inlet.side) ? 1 : 0, false);
  for (Buffer<Profile>& profiles : end.profiles)
    moves.run(device, profiles.data(), profiles.data(), profiles.size() * sizeof(Profile));
}

void Inflow::take_ranges(const End& end, std::span<const Range> ranges, double time, State& state) {
  for (std::size_t n = 0; n < ranges.size(); ++n) {
    const Range& range = ranges[n];
    if (!range.is_finite()) end.origins[n]->fail_on_nan(fmt::format("near the time {:.6g}", time));
    if (n > 0) widen(state.substances[n], range);
    if (n == 0 && state.non_negative && range.low.value < -1e-12 * std::max(range.high.value, 1.0)) {
      end.origins[n]->refuse(
          fmt::format("is negative ({:.6g}) near the time {:.6g}; for a field of either sign, set "
                      "density.non_negative = false",
                      range.low.value, time));
    }
  }
}

void Inflow::prepare_masked(const flow::Period& period, State& state) {
  const std::optional<GivenFormula>& inflow = terrain_.model().masked.inflow;
  if (!inflow || terrain_.cells().kinds == nullptr) return;
  const Times times = sample_times(period);
  Times density = survival(state.density(), times, state.decay_clock);
  for (double& value : density) value *= inflow->formula.evaluate();
  traffic_[0].masked = {density[0], density[1], density[2]};
  for (std::size_t n = 1; n < traffic_.size(); ++n) {
    Substance& tracer = state.substances[n];
    Times ratio = survival(tracer, times, state.decay_clock);
    for (double& value : ratio) {
      value *= tracer.quantity->inflow.formula.evaluate();
      widen(tracer, Range::of(value));
    }
    traffic_[n].masked = {density[0] * ratio[0], density[1] * ratio[1], density[2] * ratio[2]};
  }
}

}  // namespace isobit::advection
