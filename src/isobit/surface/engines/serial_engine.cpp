#include <algorithm>
#include <functional>

#include "isobit/surface/engines/engine_kinds.hpp"
#include "isobit/surface/rules/followers.hpp"
#include "isobit/surface/rules/rule_tables.hpp"
#include "isobit/surface/tiles/trial_order.hpp"

namespace isobit::surface {
namespace {

// The sites around a cell, through a table that wraps around periodic edges.
struct MappedSites {
  State* states;
  const int* homes;

  unsigned read(Offset offset) const { return states[homes[offset]]; }
  void write(Offset offset, unsigned state) const { states[homes[offset]] = static_cast<State>(state); }
};

// The whole lattice as one tile without a halo. Its offsets lead into the table, which has a pad on every
// side.
Tiling whole_lattice(const System& system) {
  const Lattice& lattice = system.model.lattice;
  Tiling tiling = uncut(Share(lattice));
  tiling.bytes = lattice.sites_per_cell();
  for (int axis = 0; axis < 3; ++axis) {
    tiling.pad[axis] = system.program.reads.reach(axis);
    tiling.strides[axis] = tiling.bytes;
    tiling.origin += tiling.pad[axis] * tiling.bytes;
    tiling.bytes *= lattice.size[axis] + 2 * tiling.pad[axis];
  }
  return tiling;
}

class SerialEngine : public Engine {
 public:
  SerialEngine(const System& system, Buffer<State> states, Tick now)
      : system_(system),
        job_{system.dynamics, whole_lattice(system)},
        tables_(system.program, system.model.species_count(), job_.tiling),
        states_(std::move(states)),
        homes_(job_.tiling.bytes),
        now_(now) {
    const Layout& layout = job_.tiling.layout;
    const std::size_t wall = layout.bytes() - 1;
    states_.data()[wall] = static_cast<State>(tables_.index.wall);
    for (int offset = 0; offset < job_.tiling.bytes; ++offset) {
      const std::optional<Cell> cell = system.model.lattice.wrapped(cell_at(offset));
      homes_[offset] = static_cast<int>(cell ? layout.index(*cell, offset % layout.sites_per_cell) : wall);
    }
  }

  std::vector<Count> advance(std::span<const Tick> stops) override {
    const int size = tally::size(static_cast<int>(system_.program.counters.size()));
    const std::uint64_t base_slot = slot_of(now_);
    std::vector<Count> tallies(stops.size() * size);
    for (std::size_t stop = 0; stop < stops.size(); ++stop) {
      while (now_ < stops[stop]) {
        const Window window = Window::towards(now_, stops[stop], kMostWindowSlots);
        with_shape(tables_.index.shape, [&](auto shape) {
          run<shape>(window, window.first_slot - base_slot, &tallies[stop * size]);
        });
        now_ = window.end_tick();
      }
    }
    return tallies;
  }

  Portion portion() override { return Portion(sites()); }

 private:
  Sites sites() { return {system_.model.lattice, states_.data()}; }

  Cell cell_at(int offset) const {
    const Cell& strides = job_.tiling.strides;
    return Cell{offset % strides[1] / strides[0], offset % strides[2] / strides[1], offset / strides[2]} -
           job_.tiling.pad;
  }

  // Returns the keys of the batch's trials in their order.
  std::span<const TrialOrder::Key> draw(const TileWork& work, int first_slot, int slots) {
    batch_.draw(work, first_slot, slots);
    std::uint32_t* list = order_.begin(batch_);
    int count = 0;
    for (int at = 0; const std::uint32_t tick : std::span(batch_.arrays().ticks, batch_.count())) {
      list[count] = at++;
      count += tick == DrawnTrials::kDropped ? 0 : 1;
    }
    order_.sort(count, first_slot, slots);
    return {order_.keys(), order_.keys() + count};
  }

  template <int kShape>
  void run(const Window& window, std::uint64_t first_slot, Count* totals) {
    const Rules<kShape> rules(tables_.bytes.data(), tables_.index);
    const bool settles = !system_.program.serial_reason.empty() && !system_.program.instants.empty();
    State* states = states_.data();
    const int* homes = homes_.data();
    const TileWork work{job_, job_.tiling.tile(0), window, nullptr, nullptr};
    const int slots_per_batch = batch_.begin_tile(work, 1024);
    for (int slot = 0; slot < window.slots(); slot += slots_per_batch) {
      const std::span keys = draw(work, slot, std::min(slots_per_batch, window.slots() - slot));
      totals[tally::kTrials] += keys.size();
      for (const TrialOrder::Key key : keys) {
        const TrialOrder::Entry trial = order_.entries()[TrialOrder::entry(key)];
        const int process = rules.pick_process(trial.word_b);
        const MappedSites around{states, homes + trial.offset()};
        if (!rules.look(around, process).may_fit()) continue;
        bool happened = false;
        const auto count = [&](int counter, Count events) {
          happened = true;
          tally::add_events(totals, counter, events, first_slot + (TrialOrder::tick(key) >> kTimeBits));
        };
        rules.finish(around, process, 0, trial.dice, count);
        if (settles && happened)
          settle(process, cell_at(static_cast<int>(trial.offset())), trial.dice, count);
      }
    }
  }

  // Runs the instant reactions after a trial where the program could not list them beforehand.
  void settle(int process, Cell cell, Dice dice, const std::function<void(int, Count)>& count) {
    const std::vector<Change>& instants = system_.program.instants;
    const Sites lattice = sites();
    const Change* change = &system_.program.processes[process].change;
    live_.clear();
    for (std::int64_t chain = 0;; ++chain) {
      std::erase_if(
          live_, [&](const Spot& spot) { return !lattice.match(instants[spot.instant].terms, spot.cell); });
      for_each_woken(instants, change->terms, cell, [&](const Spot& near) {
        const std::optional<Cell> home = lattice.lattice().wrapped(near.cell);
        if (!home || !lattice.match(instants[near.instant].terms, *home)) return;
        const Spot spot{*home, near.instant};
        const auto place = std::ranges::lower_bound(live_, spot);
        if (place == live_.end() || *place != spot) live_.insert(place, spot);
      });
      if (live_.empty()) return;
      const Spot chosen = live_[choose(dice, static_cast<int>(live_.size()))];
      change = &instants[chosen.instant];
      cell = chosen.cell;
      require_end_of_chain(system_.model, system_.program, *change, chain);
      lattice.write(change->terms, cell);
      count(change->counter, 1);
    }
  }

  System system_;
  TileJob job_;
  RuleTables tables_;
  Buffer<State> states_;
  std::vector<int> homes_;
  Tick now_;
  DrawnTrials batch_;
  TrialOrder order_;
  std::vector<Spot> live_;
};

}  // namespace

std::unique_ptr<Engine> make_serial_engine(const System& system, Buffer<State> states, Tick now) {
  return std::make_unique<SerialEngine>(system, std::move(states), now);
}

}  // namespace isobit::surface
