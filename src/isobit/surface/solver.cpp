#include "isobit/surface/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "isobit/surface/observing/averages.hpp"
#include "isobit/surface/observing/records.hpp"
#include "isobit/surface/observing/surveys.hpp"

namespace isobit::surface {
namespace {

/// The times at which one kind of thing is done.
class Timetable {
 public:
  /// Times that fall on one tick count once.
  void add(Tick tick, double time = 0) {
    if (entries_.empty() || entries_.back().first != tick) entries_.emplace_back(tick, time);
  }
  std::int64_t size() const { return std::ssize(entries_); }
  std::int64_t done() const { return done_; }
  /// The first tick after `tick`, or `otherwise` if that comes sooner.
  Tick next(Tick tick, Tick otherwise) const {
    const auto later = std::ranges::upper_bound(entries_, tick, {}, &std::pair<Tick, double>::first);
    return later == entries_.end() ? otherwise : std::min(later->first, otherwise);
  }
  /// The time of the entry that is due at `tick`, which is then done.
  std::optional<double> take(Tick tick) {
    if (done_ == size() || entries_[done_].first != tick) return std::nullopt;
    return entries_[done_++].second;
  }

 private:
  std::vector<std::pair<Tick, double>> entries_;
  std::int64_t done_ = 0;
};

// The asynchronous mode meets a time to within rounding; the others stop at the nearest stage.
double time_reached(const Dynamics& dynamics, double time) {
  return dynamics.mode == Mode::kAsynchronous ? time : dynamics.time_at(dynamics.tick_at(time));
}

// From time 0 to the end, both included.
Timetable every(double interval, const SurfaceCase& surface) {
  Timetable table;
  if (interval == 0) return table;
  for (int count = 0;; ++count) {
    const bool is_last = count * interval >= surface.time * (1 - 0x1p-40);
    const double time = is_last ? surface.time : count * interval;
    table.add(surface.dynamics.tick_at(time), time_reached(surface.dynamics, time));
    if (is_last) return table;
  }
}

// The ends of equal parts of the averaged time.
Timetable parts_of_averaged_time(int first, int parts, const SurfaceCase& surface) {
  const Dynamics& dynamics = surface.dynamics;
  const Tick end = dynamics.tick_at(surface.time);
  // However short that time is, rates need a stage to be measured over.
  const Tick latest = end - (dynamics.mode == Mode::kAsynchronous ? 1 : kTicksPerSlot);
  Timetable table;
  for (int part = first; part < parts; ++part) {
    table.add(std::min(latest, dynamics.tick_at(surface.average_from +
                                                (surface.time - surface.average_from) * part / parts)));
  }
  if (parts > 0) table.add(end);
  return table;
}

// When to see whether anything can still happen. These depend on neither the sampling nor the length of the
// run.
Timetable checks(const Dynamics& dynamics, Tick end) {
  Timetable table;
  for (auto slots = static_cast<std::uint64_t>(16 * dynamics.slots_per_sweep()); slots < slot_of(end);
       slots += slots / 2) {
    table.add(slots << kTimeBits);
  }
  return table;
}

class SurfaceSolver : public Solver {
 public:
  SurfaceSolver(const SurfaceCase& surface, const Device& device, const Schedule& schedule, FirstState first)
      : surface_(surface),
        device_(device),
        end_(surface.dynamics.tick_at(surface.time)),
        engine_(make_engine(surface.system(), device, std::move(first.states), 0, schedule)),
        ledger_(surface.system(), std::move(first.census)),
        sample_times_(every(surface.output.interval, surface)),
        snapshot_times_(every(surface.output.snapshot_interval, surface)),
        bin_times_(parts_of_averaged_time(
            0, Averages::bins_for((surface.time - surface.average_from) * surface.program.trial_rate),
            surface)),
        pair_times_(parts_of_averaged_time(
            1, surface.output.pair_shells > 0 ? surface.output.pair_samples : 0, surface)),
        check_times_(checks(surface.dynamics, end_)),
        averages_(surface.system()),
        series_(surface.model, sample_times_.size()),
        pairs_(surface.model, surface.output.pair_shells) {}

  bool finished() const override { return ledger_.now() == end_; }
  double progress() const override { return static_cast<double>(ledger_.now()) / static_cast<double>(end_); }

  void advance(Recorder& recorder) override {
    if (ledger_.now() == 0) {
      record_labels(surface_.model, recorder);
      observe(recorder);
    }
    const std::vector<Tick> stops = next_stops();
    const std::uint64_t base_slot = slot_of(ledger_.now());
    const std::size_t size = tally::size(static_cast<int>(surface_.program.counters.size()));
    const std::vector<Count> tallies =
        halted_ ? std::vector<Count>(stops.size() * size) : engine_->advance(stops);
    for (std::size_t stop = 0; stop < stops.size(); ++stop) {
      ledger_.book(std::span(tallies).subspan(stop * size, size), base_slot, stops[stop]);
      observe(recorder);
    }
    series_.flush(recorder);
  }

  Value report(Recorder& recorder) override {
    // While the last slots have events, a lattice that may be huge need not be searched.
    check_for_halt(end_ - std::min(end_, 2 * kTicksPerSlot));
    if (surface_.output.lattice) {
      record_states(engine_->sites(), "lattice", {}, recorder);
      draw_states(engine_->sites(), "lattice", recorder);
    }
    pairs_.record(recorder);

    const Dynamics& dynamics = surface_.dynamics;
    Value summary;
    summary["mode"] = kModeNames[static_cast<int>(dynamics.mode)];
    if (dynamics.has_blocks()) summary["template"] = dynamics.template_cells;
    summary["sites"] = surface_.model.lattice.site_count();
    summary["time"] = time_reached(dynamics, surface_.time);
    summary["events"] = std::accumulate(ledger_.events().begin(), ledger_.events().end(), std::int64_t{0});
    summary["trials"] = ledger_.trials();
    report_state(summary);
    averages_.report(ledger_, summary);
    return summary;
  }

  Value schedule() const override {
    const EngineFigures figures = engine_->figures();
    Value table;
    if (figures.tiles == 0) return table;
    const auto along_axes = [&](const Cell& cell) {
      return std::vector<int>(cell.begin(), cell.begin() + surface_.model.lattice.axes);
    };
    table["tiles"] = figures.tiles;
    table["core"] = along_axes(figures.schedule.core);
    table["halo"] = along_axes(figures.schedule.halo);
    table["team"] = figures.schedule.team;
    table["slots_per_round"] = figures.schedule.slots_per_round;
    table["window_slots"] = figures.schedule.window_slots;
    table["windows"] = figures.windows;
    table["windows_redone"] = figures.windows_redone;
    table["rescues"] = figures.rescues;
    return table;
  }

 private:
  // The stops of a piece of work. It ends where the lattice itself is needed.
  std::vector<Tick> next_stops() const {
    constexpr std::size_t kMostStops = 1024;
    const double trials = device_.is_gpu() ? 1e10 : 1e7 * device_.threads();
    const double slots = trials / static_cast<double>(surface_.model.lattice.cell_count()) *
                         surface_.dynamics.slots_per_sweep();
    const auto piece = static_cast<std::uint64_t>(
        std::clamp(slots, std::min(4 * surface_.dynamics.slots_per_sweep(), 128.0), 0x1p18));
    Tick tick = ledger_.now();
    Tick last =
        halted_ ? end_ : check_times_.next(tick, std::min(end_, (slot_of(tick) + piece) << kTimeBits));
    last = snapshot_times_.next(tick, pair_times_.next(tick, last));
    std::vector<Tick> stops;
    while (tick < last && stops.size() < kMostStops)
      stops.push_back(tick = sample_times_.next(tick, bin_times_.next(tick, last)));
    return stops;
  }

  void observe(Recorder& recorder) {
    const Tick now = ledger_.now();
    if (const auto time = sample_times_.take(now)) series_.sample(ledger_, *time);
    if (bin_times_.take(now)) averages_.mark(ledger_);
    if (pair_times_.take(now)) pairs_.sample(engine_->sites(), device_.host());
    if (const auto time = snapshot_times_.take(now)) {
      const Dimension dimension{"snapshot_time", snapshot_times_.size()};
      recorder.array({dimension.name, {dimension}}, std::span(&*time, 1));
      record_states(engine_->sites(), "snapshots", {dimension}, recorder);
      constexpr int kMostPictures = 1000;
      if (dimension.size <= kMostPictures)
        draw_states(engine_->sites(), fmt::format("snapshot-{:03}", snapshot_times_.done() - 1), recorder);
    }
    if (check_times_.take(now)) check_for_halt(std::exchange(last_check_, now));
  }

  // The lattice is searched only if nothing has happened after `since`.
  void check_for_halt(Tick since) {
    if (halted_ || ledger_.quiet_since() > since) return;
    halted_ = !can_react(surface_.system(), ledger_.census(), engine_->sites(), device_.host());
  }

  void report_state(Value& summary) const {
    const Model& model = surface_.model;
    const std::vector<double> coverages = ledger_.coverages();
    const char* halt = coverages[kEmpty] == 0 ? "poisoned" : (coverages[kEmpty] == 1 ? "empty" : "jammed");
    summary["state"] = halted_ ? halt : "active";
    if (halted_)
      summary["last_event_time"] = surface_.dynamics.time_at(std::min(end_, ledger_.quiet_since()));
    for (int state = 0; state < model.species_count(); ++state)
      summary["coverage"][model.species[state]] = coverages[state];
    const std::vector<std::string>& types = model.lattice.site_types;
    for (int index = 0; types.size() > 1 && index < model.census_size(); ++index) {
      const int type = index / model.species_count();
      summary["coverage_by_site_type"][types[type]][model.species[index % model.species_count()]] =
          static_cast<double>(ledger_.census()[index]) / static_cast<double>(model.lattice.site_count(type));
    }
  }

  const SurfaceCase& surface_;
  Device device_;
  Tick end_;
  std::unique_ptr<Engine> engine_;
  Ledger ledger_;
  Timetable sample_times_;
  Timetable snapshot_times_;
  Timetable bin_times_;
  Timetable pair_times_;
  Timetable check_times_;
  Averages averages_;
  TimeSeries series_;
  PairCorrelations pairs_;
  Tick last_check_ = 0;
  /// Nothing can happen any more, so the rest of the run takes no trials.
  bool halted_ = false;
};

}  // namespace

double trials_of(const SurfaceCase& surface) {
  return static_cast<double>(surface.model.lattice.cell_count()) * surface.program.trial_rate * surface.time;
}

Plan plan_of(const SurfaceCase& surface, const Dynamics& dynamics) {
  const System system{surface.model, surface.program, dynamics};
  const auto bytes = static_cast<double>(Layout(surface.model.lattice).bytes());
  const bool is_serial = !serial_reason(system).empty();
  const double slots = surface.time / dynamics.slot_time;
  return {.device_bytes = is_serial ? bytes + sizeof(int) * whole_lattice_sites(system) : 2 * bytes,
          .host_bytes = bytes + settling_bytes(system, surface.start),
          .size_location = surface.size_location,
          .size_advice = "use a smaller lattice.size",
          .core_seconds = trials_of(surface) / 3e7,
          .gpu_seconds =
              trials_of(surface) / 2e10 + slots * (dynamics.mode == Mode::kAsynchronous ? 1.5e-6 : 4e-6),
          .cpu_only_reason = cpu_only_reason(system)};
}

std::unique_ptr<Solver> make_solver(const SurfaceCase& surface, const Device& device,
                                    const Schedule& schedule) {
  return std::make_unique<SurfaceSolver>(surface, device, schedule,
                                         first_state(surface.system(), surface.start, device));
}

}  // namespace isobit::surface
