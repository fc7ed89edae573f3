#include "isobit/advection/transport.hpp"

#include <fmt/core.h>

#include "isobit/advection/budget_kernels.hpp"
#include "isobit/arithmetic/elementary.hpp"

namespace isobit::advection {
namespace {

constexpr int kMostHalvings = 16;

}  // namespace

Transport::Transport(const Terrain& terrain, bool transverse)
    : terrain_(terrain),
      transverse_(transverse),
      remapper_(terrain.device(), terrain.model().order),
      spare_mass_(terrain.cell_field<double>()) {
  std::int64_t open_lines = 0;
  for (int axis = 0; axis < 3; ++axis) {
    layouts_.emplace_back(terrain, axis, transverse);
    inflows_.emplace_back(terrain, axis);
    if (terrain.velocity(axis) == nullptr) continue;
    axes_.push_back(axis);
    if (lets_through(axis)) open_lines = std::max(open_lines, terrain.lines(axis).plane().size());
  }
  if (open_lines > 0) {
    exchanges_ = terrain.cells().kinds != nullptr
                     ? terrain.cell_field<Exchange>()
                     : Field<Exchange>(terrain.device(), Slab::whole(1), 2 * open_lines, 0);
  }
  if (terrain.model().has_tracers()) spare_ratio_ = terrain.cell_field<double>();
}

bool Transport::lets_through(int axis) const {
  const Model& model = terrain_.model();
  return model.ends[axis][0].open || model.ends[axis][1].open ||
         (terrain_.cells().kinds != nullptr && model.masked.open);
}

void Transport::take(const TimeStep& step, State& state) {
  if (terrain_.model().has_sources()) {
    take_with_sources(step, state);
  } else {
    take_without_sources(step, state);
  }
  if (step.is_last && remapper_.take_fold()) throw std::logic_error("a cell folded against the forecast");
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
// is Simpson's rule along the trajectories. The last addition is made together with the next step's first.
void Transport::take_with_sources(const TimeStep& step, State& state) {
  const double middle = (step.from + step.to) / 2;
  const double sixth = (step.to - step.from) / 6;
  react(step.from, step.from + sixth, state);
  for (const int axis : axes_) sweep_to(axis, middle, state);
  react(middle, step.to - sixth, state);
  for (std::size_t n = axes_.size(); n-- > 0;) sweep_to(axes_[n], step.to, state);
  if (step.is_last) react(step.to, step.to, state);
}

void Transport::sweep_to(int axis, double time, State& state, int halvings) {
  const auto period = flow::Period::between(state.axis_clocks[axis], time);
  // What leaves has decayed, on average, until the middle of the sweep.
  if (lets_through(axis)) react(period.instant, state.source_clock, state);
  if (try_sweep(axis, period, state)) {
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

bool Transport::try_sweep(int axis, const flow::Period& period, State& state) {
  SweepLayout& layout = layouts_[axis];
  if (!layout.prepare(period)) return false;
  inflows_[axis].prepare(period, layout, state);
  const bool has_tracers = terrain_.model().has_tracers();
  const auto faces = static_cast<std::size_t>(flow::faces_of(layout.lines().cells, axis).size());
  if (has_tracers && displacements_.size() < faces) {
    for (Buffer<double>* values : {&displacements_, &masses_below_}) {
      *values = {};
      *values = Buffer<double>(terrain_.device(), faces);
    }
  }
  // All at once, since ranks wait for the slowest neighbour each time that they meet.
  for (Substance& substance : state.substances) layout.fill_halos_ahead(substance.values);
  Substance& density = state.density();
  Sweep sweep{.lines = has_tracers ? layout.lines_for_tracers() : layout.lines(),
              .speed = layout.speed(),
              .non_negative = state.non_negative,
              .transverse = transverse_,
              .mass = layout.room_in(density.values),
              .new_mass = layout.room_in(spare_mass_),
              .traffic = inflows_[axis].traffic(0),
              .displacements = displacements_.data(),
              .masses_below = masses_below_.data()};
  const bool for_each_cell = sweep.lines.kinds != nullptr && exchanges_.size() > 0;
  sweep.traffic.exchanges = for_each_cell ? layout.room_in(exchanges_) : exchanges_.data();
  layout.in_portions(sweep.lines, density.values,
                     [&](const Portion& portion) { remapper_.move(portion, sweep); });
  if (layout.may_fold() && terrain_.device().ranks().any(remapper_.take_fold())) return false;
  collect_exchanges(axis, density.budget);
  move_tracers(sweep, state);
  std::swap(density.values, spare_mass_);
  return true;
}

void Transport::move_tracers(Sweep sweep, State& state) {
  const int axis = sweep.lines.axis;
  const SweepLayout& layout = layouts_[axis];
  sweep.lines = layout.lines();
  for (std::size_t n = 1; n < state.substances.size(); ++n) {
    Substance& tracer = state.substances[n];
    Ride ride{layout.room_in(tracer.values), layout.room_in(spare_ratio_), tracer.low, tracer.high,
              inflows_[axis].traffic(n)};
    ride.traffic.exchanges = sweep.traffic.exchanges;
    layout.in_portions(sweep.lines, tracer.values,
                       [&](const Portion& portion) { remapper_.move(portion, sweep, ride); });
    collect_exchanges(axis, tracer.budget);
    std::swap(tracer.values, spare_ratio_);
  }
}

void Transport::collect_exchanges(int axis, Budget& budget) {
  if (!lets_through(axis)) return;
  const Device& device = terrain_.device();
  const auto lines = static_cast<int>(terrain_.lines(axis).plane().size());
  Exchange total;
  if (terrain_.cells().kinds != nullptr) {
    total = terrain_.total(CollectExchanges{terrain_.cells().extent, 1, exchanges_.data()});
  } else if (axis != terrain_.slab_axis()) {
    const int layers = terrain_.slab().count;
    const Extent ends{2 * (lines / layers), 1, layers};
    total = reduce_slabs(device, ends, SlabAxis::kK, CollectExchanges{ends, 1, exchanges_.data()});
  } else {
    for (int side = 0; side < 2; ++side) {
      if (!terrain_.model().ends[axis][side].open) continue;
      const Extent end{lines, 1, device.ranks().index() == side * (device.ranks().count() - 1) ? 1 : 0};
      total =
          total + reduce_slabs(device, end, SlabAxis::kK, CollectExchanges{end, 2, exchanges_.data() + side});
    }
  }
  budget.inflow.add(total.in);
  budget.outflow.add(total.out);
  budget.note_held(budget.expected());
}

void Transport::react(double time, double source_time, State& state) {
  const flow::Period period{state.source_clock, source_time, time};
  const auto change_of = [&](Substance& substance) {
    Change change{isobit::exp(substance.quantity->decay * (state.decay_clock - time))};
    if (substance.source && period.to > period.from) {
      substance.take_source(period);
      change.source = substance.last_source.times(period.to - period.from);
    }
    return change;
  };
  const auto book = [time](const Reaction& total, Substance& substance) {
    const std::optional<GivenFormula>& source = substance.quantity->source;
    if (source && !std::isfinite(total.source + total.unmet)) {
      source->origin.fail_on_nan(fmt::format("in some cell near the time {:.6g}", time));
    }
    Budget& budget = substance.budget;
    budget.source.add(total.source);
    budget.decay.add(total.decay);
    budget.unmet.add(total.unmet);
    budget.note_held(budget.expected());
  };
  const React carrier{terrain_.cells(), state.non_negative, change_of(state.density()),
                      state.density().values.data()};
  for (std::size_t n = state.substances.size(); --n > 0;) {
    Substance& tracer = state.substances[n];
    const Change change = change_of(tracer);
    if (carrier.change.is_idle() && change.is_idle()) continue;
    const TracerReaction total = terrain_.total(ReactTracer{carrier, change, tracer.values.data()});
    book(total.masses, tracer);
    tracer.low = std::min(tracer.low * change.survival, total.ratios.low.value);
    tracer.high = std::max(tracer.high * change.survival, total.ratios.high.value);
  }
  if (carrier.change.source.first != nullptr) {
    book(terrain_.total(carrier), state.density());
  } else if (!carrier.change.is_idle()) {
    book({.decay = terrain_.total(Decay{carrier.cells.extent, carrier.change.survival, carrier.mass})},
         state.density());
  }
  state.decay_clock = time;
  state.source_clock = source_time;
}

}  // namespace isobit::advection
