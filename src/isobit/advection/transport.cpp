#include "isobit/advection/transport.hpp"

#include <fmt/core.h>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::advection {
namespace {

constexpr int kMostHalvings = 16;

bool lets_through(const Lines& lines, const Model& model) {
  return lines.open[0] || lines.open[1] || (lines.kinds != nullptr && model.masked.open);
}

Extent exchange_extent(const Lines& lines) {
  const Extent plane = lines.plane();
  if (lines.kinds != nullptr) return lines.cells;
  return lines.axis == 0 ? Extent{2 * plane.y, plane.z} : Extent{2 * plane.x, plane.y * plane.z};
}

}  // namespace

Transport::Transport(const Terrain& terrain, bool transverse)
    : terrain_(terrain), transverse_(transverse), remapper_(terrain.device(), terrain.model().order) {
  const Device& device = terrain.device();
  const Extent& cells = terrain.cells().extent;
  std::int64_t faces = 0;
  std::int64_t exchanges = 0;
  for (int axis = 0; axis < 3; ++axis) {
    inflows_.emplace_back(terrain, axis);
    if (terrain.velocity(axis) == nullptr) continue;
    axes_.push_back(axis);
    faces = std::max(faces, flow::faces_of(cells, axis).size());
    const Lines lines = terrain.lines(axis);
    if (lets_through(lines, terrain.model())) exchanges = std::max(exchanges, exchange_extent(lines).size());
  }
  spare_mass_ = Buffer<double>(device, cells.size());
  if (exchanges > 0) exchanges_ = Buffer<Exchange>(device, exchanges);
  if (!terrain.model().has_tracers()) return;
  spare_ratio_ = Buffer<double>(device, cells.size());
  displacements_ = Buffer<double>(device, faces);
  masses_below_ = Buffer<double>(device, faces);
}

void Transport::take(const TimeStep& step, State& state) {
  if (terrain_.model().has_sources()) {
    take_with_sources(step, state);
  } else {
    take_without_sources(step, state);
  }
}

// x y x, or x y z y x. The last half along x is made together with the next step's first.
void Transport::take_without_sources(const TimeStep& step, State& state) {
  const double middle = (step.from + step.to) / 2;
  const int count = static_cast<int>(axes_.size());
  for (int n = 0; n < count - 1; ++n) sweep_to(axes_[n], middle, state);
  for (int n = count - 1; n >= 0; --n) {
    if (n > 0 || count == 1 || step.is_last) sweep_to(axes_[n], step.to, state);
  }
  if (step.is_last) react(step.to, state.source_clock, state);
}

// The source is added at the start, the middle and the end. Since what it adds then moves with the flow, this
// is Simpson's rule along the trajectories.
void Transport::take_with_sources(const TimeStep& step, State& state) {
  const double middle = (step.from + step.to) / 2;
  const double sixth = (step.to - step.from) / 6;
  if (step.is_first) react(step.from, step.from + sixth, state);
  for (const int axis : axes_) sweep_to(axis, middle, state);
  react(middle, step.to - sixth, state);
  for (std::size_t n = axes_.size(); n-- > 0;) sweep_to(axes_[n], step.to, state);
  react(step.to, step.is_last ? step.to : step.to + sixth, state);
}

void Transport::sweep_to(int axis, double time, State& state, int halvings) {
  const auto period = flow::Period::between(state.axis_clocks[axis], time);
  const Lines lines = terrain_.lines(axis);
  // What leaves has decayed, on average, until the middle of the sweep.
  if (lets_through(lines, terrain_.model())) react(period.instant, state.source_clock, state);
  inflows_[axis].prepare(period, state);
  Substance& density = state.density();
  Sweep sweep{.lines = lines,
              .speed = terrain_.velocity(axis)->over(period).times((period.to - period.from) /
                                                                   terrain_.spacing(axis)),
              .non_negative = state.non_negative,
              .transverse = transverse_,
              .mass = density.values.data(),
              .new_mass = spare_mass_.data(),
              .traffic = inflows_[axis].traffic(0),
              .displacements = displacements_.data(),
              .masses_below = masses_below_.data()};
  sweep.traffic.exchanges = exchanges_.data();
  if (remapper_.move(sweep)) {
    collect_exchanges(lines, density.budget);
    move_tracers(sweep, state);
    std::swap(density.values, spare_mass_);
    state.axis_clocks[axis] = time;
    return;
  }
  if (halvings == kMostHalvings) {
    terrain_.model().velocity_origin.fail_on_nan(
        fmt::format("or has no bound near the time {:.6g}", period.instant));
  }
  ++halved_sweeps_;
  if (exchanges_.size() > 0) exchanges_.zero();
  sweep_to(axis, period.instant, state, halvings + 1);
  sweep_to(axis, time, state, halvings + 1);
}

void Transport::move_tracers(const Sweep& sweep, State& state) {
  for (std::size_t n = 1; n < state.substances.size(); ++n) {
    Substance& tracer = state.substances[n];
    Ride ride{tracer.values.data(), spare_ratio_.data(), tracer.low, tracer.high,
              inflows_[sweep.lines.axis].traffic(n)};
    ride.traffic.exchanges = exchanges_.data();
    remapper_.move(sweep, ride);
    collect_exchanges(sweep.lines, tracer.budget);
    std::swap(tracer.values, spare_ratio_);
  }
}

void Transport::collect_exchanges(const Lines& lines, Budget& budget) {
  if (!lets_through(lines, terrain_.model())) return;
  const Extent extent = exchange_extent(lines);
  const Exchange total = reduce(terrain_.device(), extent, CollectExchanges{extent, exchanges_.data()});
  budget.inflow.add(total.in);
  budget.outflow.add(total.out);
  budget.note_held(budget.expected());
}

void Transport::react(double time, double source_time, State& state) {
  const flow::Period period{state.source_clock, source_time, time};
  const auto change_of = [&](Substance& substance) {
    React::Change change{isobit::exp(substance.quantity->decay * (state.decay_clock - time))};
    if (substance.source && period.to > period.from) {
      substance.last_source = substance.source->over(period);
      change.source = substance.last_source.times(period.to - period.from);
    }
    return change;
  };
  const auto is_idle = [](const React::Change& change) {
    return change.survival == 1 && change.source.first == nullptr;
  };
  React kernel{terrain_.cells(), state.non_negative, change_of(state.density()),
               state.density().values.data()};
  for (std::size_t n = state.substances.size(); n-- > 0;) {
    Substance& substance = state.substances[n];
    kernel.of_tracer = n > 0 ? change_of(substance) : React::Change{};
    kernel.ratio = n > 0 ? substance.values.data() : nullptr;
    if (is_idle(kernel.of_density) && is_idle(kernel.of_tracer)) continue;
    const Reaction total = reduce(terrain_.device(), terrain_.cells().extent, kernel);
    const std::optional<GivenFormula>& source = substance.quantity->source;
    if (source && !std::isfinite(total.source + total.unmet)) {
      source->origin.fail_on_nan(fmt::format("in some cell near the time {:.6g}", time));
    }
    Budget& budget = substance.budget;
    budget.source.add(total.source);
    budget.decay.add(total.decay);
    budget.unmet.add(total.unmet);
    budget.note_held(budget.expected());
    substance.low = std::min(substance.low * kernel.of_tracer.survival, total.ratios.low.value);
    substance.high = std::max(substance.high * kernel.of_tracer.survival, total.ratios.high.value);
  }
  state.decay_clock = time;
  state.source_clock = source_time;
}

}  // namespace isobit::advection
