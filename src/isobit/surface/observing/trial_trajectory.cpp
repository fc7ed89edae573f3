#include "isobit/surface/observing/trial_trajectory.hpp"

#include <algorithm>
#include <utility>

#include "isobit/io/archive.hpp"
#include "isobit/surface/observing/ledger.hpp"
#include "isobit/surface/observing/surveys.hpp"

namespace isobit::surface {
namespace {

// About a second's work, in slots.
std::uint64_t piece_of(const System& system, const Device& device) {
  const double trials = (device.is_gpu() ? 1e10 : 1e7 * device.threads()) * device.ranks().count();
  const double per_sweep = system.dynamics.slots_per_sweep();
  const double slots = trials / static_cast<double>(system.model.lattice.cell_count()) * per_sweep;
  return device.ranks().smallest(
      static_cast<std::uint64_t>(std::clamp(slots, std::min(4 * per_sweep, 128.0), 0x1p18)));
}

class TrialTrajectory : public Trajectory {
 public:
  TrialTrajectory(const System& system, const Start& start, const Device& device, const Schedule& schedule,
                  bool reads_energy)
      : system_(system),
        start_(start),
        device_(device),
        schedule_(schedule),
        reads_energy_(reads_energy),
        piece_(piece_of(system, device)),
        next_check_(static_cast<Tick>(16 * system.dynamics.slots_per_sweep()) << kTimeBits) {}

  int most_stops() const override { return 1024; }
  void aim(const Leg& leg) override { times_ = leg.times; }
  int readings() const override { return static_cast<int>(readings_.size()); }
  void read(int index, Reading& reading) const override { reading = readings_[index]; }

  void advance() override {
    begin();
    readings_.clear();
    // Only a run that goes on past a check makes it, so that none depends on where the run ends.
    if (!halted_ && ledger_->now() == next_check_ && tick_at(times_[0]) > next_check_) {
      check_for_halt(std::exchange(last_check_, next_check_));
      next_check_ = (slot_of(next_check_) + slot_of(next_check_) / 2) << kTimeBits;
      if (halted_) return note(Reading::Cause::kPause, system_.dynamics.time_at(ledger_->now()));
    }
    const Tick pause =
        halted_ ? ~Tick{0} : std::min(next_check_, (slot_of(ledger_->now()) + piece_) << kTimeBits);
    std::vector<Tick> stops;
    for (const double time : times_) {
      if (tick_at(time) > pause) break;
      stops.push_back(tick_at(time));
    }
    const std::size_t reached = stops.size();
    if (reached < times_.size()) stops.push_back(pause);
    // The energy needs the lattice at each stop.
    const std::size_t at_once = reads_energy_ ? 1 : stops.size();
    const std::size_t size = tally::size(static_cast<int>(system_.program.counters.size()));
    for (std::size_t first = 0; first < stops.size(); first += at_once) {
      const std::uint64_t base_slot = slot_of(ledger_->now());
      const std::vector<Count> tallies = halted_ ? std::vector<Count>(at_once * size)
                                                 : engine_->advance(std::span(stops).subspan(first, at_once));
      for (std::size_t stop = first; stop < first + at_once; ++stop) {
        ledger_->book(std::span(tallies).subspan((stop - first) * size, size), base_slot, stops[stop]);
        if (stop < reached) note(Reading::Cause::kTime, system_.dynamics.time_reached(times_[stop]));
      }
    }
    if (reached < stops.size()) note(Reading::Cause::kPause, system_.dynamics.time_at(pause));
  }

  Sites sites() override { return portion().sites(); }
  Portion portion() override {
    begin();
    return engine_->portion();
  }

  void keep(Archive& archive) override {
    if (archive.restoring()) {
      ledger_ = std::make_unique<Ledger>(system_, Census(system_.model.census_size()));
    } else {
      begin();
    }
    ledger_->keep(archive);
    archive.keep("last_check", last_check_);
    archive.keep("next_check", next_check_);
    archive.keep("halted", halted_);
    const Share share(system_.model.lattice, device_.ranks());
    Buffer<State> states(device_.host(), archive.restoring() ? share.layout().bytes() : 0);
    const Portion own = archive.restoring() ? Portion(share, states.data()) : portion();
    archive.keep_part("lattice", own.first_site(), own.site_count(), 1,
                      [&](std::int64_t done, std::span<std::byte> bytes) {
                        const std::span piece(reinterpret_cast<State*>(bytes.data()), bytes.size());
                        if (archive.restoring()) return own.put(done, piece);
                        own.get(done, piece);
                      });
    if (archive.restoring())
      engine_ = make_engine(system_, device_, std::move(states), ledger_->now(), schedule_);
  }

  void conclude(Reading& last) override {
    // While the last slots have events, a lattice that may be huge need not be searched.
    if (!halted_) check_for_halt(ledger_->now() - std::min(ledger_->now(), 2 * kTicksPerSlot));
    last.halted = halted_;
  }

  Value schedule() const override {
    const EngineFigures figures = engine_ ? engine_->figures() : EngineFigures{};
    Value table;
    if (figures.tiles == 0) return table;
    const auto along_axes = [&](const Cell& cell) {
      return std::vector<int>(cell.begin(), cell.begin() + system_.model.lattice.axes);
    };
    table["tiles"] = figures.tiles;
    table["core"] = along_axes(figures.schedule.core);
    table["halo"] = along_axes(figures.schedule.halo);
    table["team"] = figures.schedule.team;
    table["slots_per_round"] = figures.schedule.slots_per_round;
    if (figures.schedule.claim_size > 0) table["claim_size"] = figures.schedule.claim_size;
    table["window_slots"] = figures.schedule.window_slots;
    table["windows"] = figures.windows;
    table["windows_redone"] = figures.windows_redone;
    table["rescues"] = figures.rescues;
    if (device_.ranks().count() > 1) table["halo_bytes_per_window"] = figures.halo_bytes;
    if (figures.tiles_lent > 0) table["tiles_lent"] = figures.tiles_lent;
    if (figures.schedule.pool > 1) table["pool"] = figures.schedule.pool;
    return table;
  }

 private:
  Tick tick_at(double time) const { return system_.dynamics.tick_at(time); }

  // Put off until it is needed, since a run that is restored has no use for its start.
  void begin() {
    if (engine_) return;
    FirstState first = first_state(system_, start_, device_);
    ledger_ = std::make_unique<Ledger>(system_, std::move(first.census));
    engine_ = make_engine(system_, device_, std::move(first.states), 0, schedule_);
  }

  void note(Reading::Cause cause, double time) {
    Reading& reading = readings_.emplace_back(Reading{.cause = cause, .time = time, .halted = halted_});
    ledger_->read(reading);
    reading.last_event_time = system_.dynamics.time_at(std::min(ledger_->now(), ledger_->quiet_since()));
    if (reads_energy_) reading.energy = lattice_energy(system_.model, portion(), device_.host());
  }

  // The lattice is searched only if nothing has happened after `since`.
  void check_for_halt(Tick since) {
    if (ledger_->quiet_since() <= since)
      halted_ = !can_react(system_, ledger_->census(), portion(), device_.host());
  }

  System system_;
  const Start& start_;
  Device device_;
  Schedule schedule_;
  bool reads_energy_;
  std::uint64_t piece_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Ledger> ledger_;
  std::vector<double> times_;
  std::vector<Reading> readings_;
  /// When to see whether anything can still happen.
  Tick last_check_ = 0;
  Tick next_check_;
  /// Nothing can, so the rest of the run takes no trials.
  bool halted_ = false;
};

}  // namespace

std::unique_ptr<Trajectory> make_trial_trajectory(const System& system, const Start& start,
                                                  const Device& device, const Schedule& schedule,
                                                  bool reads_energy) {
  return std::make_unique<TrialTrajectory>(system, start, device, schedule, reads_energy);
}

}  // namespace isobit::surface
