#include "surface/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "isobit/surface/trials/stages.hpp"
#include "isobit/surface/trials/trials.hpp"

namespace isobit::surface {
namespace {

class Oracle {
 public:
  Oracle(const System& system, std::vector<State> states)
      : model_(system.model),
        program_(system.program),
        dynamics_(system.dynamics),
        size_(model_.lattice.size) {
    trace.states = std::move(states);
    trace.events.resize(model_.reactions.size());
    trace.slot_sums.resize(model_.reactions.size());
  }

  void run_slot(std::uint64_t slot, Tick end) {
    slot_ = slot;
    if (dynamics_.mode == Mode::kAsynchronous) return run_trials(end);
    old_states_ = trace.states;
    const Stage stage(dynamics_, slot);
    for (std::int64_t index = 0; index < model_.lattice.cell_count(); ++index) {
      const auto row = static_cast<int>(index / size_[0]);
      const Cell cell{static_cast<int>(index % size_[0]), row % size_[1], row / size_[1]};
      if (dynamics_.mode == Mode::kSynchronous) {
        const PhiloxWords words = philox(0, synchronous_counter(dynamics_.random, slot, cell[0], row));
        apply(cell, words.a, dice_of(words));
        continue;
      }
      const auto [column, shift_x] = std::div(cell[0], dynamics_.block[0]);
      const auto [band, shift_y] = std::div(cell[1], dynamics_.block[1]);
      if (shift_x != stage.shift(0, band) || shift_y != stage.shift(1, column)) continue;
      const PhiloxWords words = philox(0, stage.trial_counter(column, band));
      apply(cell, words.a, dice_of(words));
    }
  }

  Trace trace;

 private:
  void run_trials(Tick end) {
    const Cell& bits = dynamics_.patch_bits;
    std::vector<std::tuple<std::uint32_t, std::uint32_t, int, Cell>> trials;
    std::uint32_t patch = 0;
    for (int z = 0; z < size_[2]; z += 1 << bits[2]) {
      for (int y = 0; y < size_[1]; y += 1 << bits[1]) {
        for (int x = 0; x < size_[0]; x += 1 << bits[0], ++patch) {
          for (int index = trial_count(dynamics_.random, patch, slot_); index-- > 0;) {
            const Trial trial = make_trial(dynamics_.random, patch, slot_, index);
            trials.emplace_back(trial.time(), patch, index, Cell{x, y, z} + trial.cell(bits));
          }
        }
      }
    }
    std::ranges::sort(trials);
    for (const auto& [time, number, index, cell] : trials) {
      if (slot_ * kTicksPerSlot + time >= end || cell[0] >= size_[0] || cell[1] >= size_[1] ||
          cell[2] >= size_[2])
        continue;
      const Trial trial = make_trial(dynamics_.random, number, slot_, index);
      apply(cell, trial.process_word, trial.dice());
    }
  }

  std::int64_t index_of(const Place& place) const {
    const std::optional<Cell> cell = model_.lattice.wrapped(place.cell);
    if (!cell) return -1;
    return ((std::int64_t{(*cell)[2]} * size_[1] + (*cell)[1]) * size_[0] + (*cell)[0]) *
               model_.lattice.sites_per_cell() +
           place.site;
  }

  int state_at(const Place& place) const {
    const std::int64_t index = index_of(place);
    return index < 0 ? -1 : (dynamics_.mode == Mode::kSynchronous ? old_states_ : trace.states)[index];
  }

  bool matches(const Change& change, const Cell& cell) const {
    return std::ranges::all_of(
        change.terms, [&](const Term& term) { return state_at(term.place.moved(cell)) == term.before; });
  }

  // Of the pairs that have a changing site.
  double pair_energy(const Change& change, const Cell& cell, State Term::* state) const {
    double energy = 0;
    for (const Term& term : change.terms) {
      for (const PairEnergy& pair : model_.pair_energies) {
        if (!term.changes() || pair.site != term.place.site || pair.state != term.*state) continue;
        const Place other = pair.other.moved(term.place.cell);
        const auto inside = std::ranges::find(change.terms, other, &Term::place);
        const bool changes = inside != change.terms.end() && inside->changes();
        if ((changes ? (*inside).*state : state_at(other.moved(cell))) == pair.other_state)
          energy += changes ? pair.energy / 2 : pair.energy;
      }
    }
    return energy;
  }

  double rate_factor_of(const Change& change, const Cell& cell) const {
    const double before = pair_energy(change, cell, &Term::before);
    const double rise = pair_energy(change, cell, &Term::after) - before;
    switch (model_.reactions[program_.counters[change.counter].reaction].law) {
      case RateLaw::kMetropolis: return std::min(1.0, std::exp(-rise));
      case RateLaw::kGlauber: return 1 / (1 + std::exp(rise));
      default: return std::exp(before);
    }
  }

  void carry_out(const Change& change, const Cell& cell, std::set<Spot>& near) {
    for (const Term& term : change.terms) {
      if (!term.changes()) continue;
      trace.states[index_of(term.place.moved(cell))] = term.after;
      for (int instant = 0; instant < std::ssize(program_.instants); ++instant) {
        for (const Term& other : program_.instants[instant].terms) {
          const Cell spot = cell + term.place.cell - other.place.cell;
          near.insert(
              {program_.serial_reason.empty() ? spot : model_.lattice.wrapped(spot).value_or(spot), instant});
        }
      }
    }
    const int reaction = program_.counters[change.counter].reaction;
    ++trace.events[reaction];
    trace.slot_sums[reaction] += static_cast<std::int64_t>(slot_);
  }

  void apply(const Cell& cell, std::uint32_t word, Dice dice) {
    ++trace.trials;
    const AliasColumn column = program_.alias[word * program_.alias.size() >> 32];
    const Process& process = program_.processes[word < column.threshold ? column.below_and_above % 65536
                                                                        : column.below_and_above / 65536];
    if (!matches(process.change, cell)) return;
    if ((static_cast<std::uint32_t>(dice) + 0.5) * 0x1p-32 >=
        process.scale * rate_factor_of(process.change, cell))
      return;
    std::set<Spot> near;
    carry_out(process.change, cell, near);
    while (true) {
      std::vector<Spot> live;
      std::set<std::pair<std::int64_t, int>> distinct;
      for (const Spot& spot : near) {
        const bool fits = matches(program_.instants[spot.instant], spot.cell);
        if (fits && distinct.emplace(index_of({spot.cell}), spot.instant).second) live.push_back(spot);
      }
      if (live.empty()) return;
      const Spot chosen = live[choose(dice, static_cast<int>(live.size()))];
      carry_out(program_.instants[chosen.instant], chosen.cell, near);
    }
  }

  const Model& model_;
  const Program& program_;
  Dynamics dynamics_;
  Cell size_;
  std::uint64_t slot_ = 0;
  std::vector<State> old_states_;
};

}  // namespace

Trace run_oracle(const System& system, std::vector<State> states, Tick end) {
  Oracle oracle(system, std::move(states));
  for (std::uint64_t slot = 0; slot < next_slot(end); ++slot) oracle.run_slot(slot, end);
  return oracle.trace;
}

}  // namespace isobit::surface
