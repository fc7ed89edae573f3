#pragma once

#include "isobit/surface/events/kernel/choice.hpp"
#include "isobit/surface/events/kernel/team.hpp"
#include "isobit/surface/model/drift.hpp"

namespace isobit::surface::events {

/// The loop over a run's events, for every device. All members of a team take the same path through it.
template <class Chooser, class Team>
class Stepper {
 public:
  /// `busy` is the run's busy memory, or a copy of it.
  ISOBIT_INLINE Stepper(const Task& task, std::byte* busy, Team& team)
      : task_(task),
        tables_(task.tables()),
        head_(task.head()),
        team_(team),
        surface_(task, busy),
        timed_(task, busy, kTimed),
        instant_(task, busy, kInstant),
        effects_(tables_.effects.in(task.mechanism)),
        writes_(tables_.writes.in(task.mechanism)),
        events_(tables_.events.in(task.memory)),
        census_(tables_.census.in(busy)),
        integral_(tables_.integral.in(busy)),
        census_size_(tables_.census_size),
        has_instants_(tables_.has_instants != 0),
        clock_(head_.clock),
        random_(head_.random) {}

  ISOBIT_INLINE void run() {
    if (const Stale stale = head_.stale; stale != Stale::kNothing) {
      timed_.rebuild(team_, surface_, stale);
      if (has_instants_) instant_.rebuild(team_, surface_, stale);
    }
    set_limits();
    for (bool going = true; going;) going = step() || attend();
    once(team_, [&] {
      head_.clock = clock_;
      head_.stale = Stale::kNothing;
    });
  }

 private:
  using Code = typename Chooser::Code;

  // Makes one draw, unless something else comes first. It then changes nothing, so stops leave no trace.
  ISOBIT_INLINE bool step() {
    Choice choice;
    if (const double instants = has_instants_ ? instant_.weigh(team_) : 0; instants > 0) {
      if (++chain_ > tables_.longest_chain) return false;
      const Dice dice = team_.dice(random_, clock_.draws++);
      choice = instant_.pick(team_, surface_, dice.share * instants, dice);
    } else {
      chain_ = 0;
      if (clock_.events >= event_limit_ || clock_.draws >= draw_limit_) return false;
      const double total = timed_.weigh(team_);
      const Dice dice = team_.dice(random_, clock_.draws);
      const double wait = dice.wait / total;
      const detail::Pair sum = detail::two_sum(clock_.time, wait);
      const detail::Pair time = detail::ordered_sum(sum.hi, sum.lo + clock_.time_rest);
      if (!(time.hi < time_limit_ && total < kMostRate)) return false;
      pass_time(wait, time.hi, time.lo);
      choice = timed_.pick(team_, surface_, dice.share * total, dice);
      if constexpr (Chooser::kFollowsRamps) {
        if (tables_.has_ramp != 0 && !accepts(choice)) return true;
      }
    }
    fire(choice);
    return true;
  }

  ISOBIT_INLINE void pass_time(double wait, double time, double time_rest) {
    constexpr int kFew = Team::kCensusAtOnce;
    team_.share(census_size_ / kFew, [&](Index few) {
      double sums[kFew];
      const double* census = census_ + few * kFew;
      double* integral = integral_ + few * kFew;
      for (int index = 0; index < kFew; ++index) sums[index] = integral[index] + census[index] * wait;
      for (int index = 0; index < kFew; ++index) integral[index] = sums[index];
    });
    clock_.time = time;
    clock_.time_rest = time_rest;
    ++clock_.draws;
  }

  ISOBIT_INLINE void fire(const Choice& choice) {
    const Effect& effect = effects_[choice.move];
    const Around<Code> around = surface_.around(choice.cell);
    once(team_, [&] {
      const Range range = effect.writes;
      ISOBIT_SHORT_LOOP
      for (Index index = range.first; index < range.last; ++index) {
        const Write write = writes_[index];
        around.codes[around.index(write.place)] = static_cast<Code>(write.code);
        census_[write.census_from] -= 1;
        census_[write.census_to] += 1;
      }
      team_.tally(events_[effect.reaction]);
    });
    ++clock_.events;
    clock_.last_event_time = clock_.time;
    timed_.update(team_, surface_, around, choice.move, effect.affected[kTimed], effect.swap);
    if (!has_instants_) return;
    instant_.update(team_, surface_, around, choice.move, effect.affected[kInstant], effect.swap);
    last_reaction_ = effect.reaction;
  }

  // Under a ramp, moves are drawn at an upper bound of their rate and thinned to the rate of the moment.
  ISOBIT_INLINE bool accepts(const Choice& choice) const {
    const Rating& rating = task_.raters().rating(choice.move);
    const Influence influence = timed_.influence_on(rating, surface_.around(choice.cell));
    const double* factors = tables_.factors.in(task_.memory);
    Kinetics kinetics = tables_.kinetics.in(task_.memory)[rating.kinetics];
    const double bound = rate_of(kinetics, factors, influence, head_.heat);
    const Heat now = Heat::at(head_.conditions, clock_.time, clock_.time);
    kinetics.lone_factor = now.boltzmann(-kinetics.lone_barrier);
    const Drift& drift = tables_.drifts.in(task_.memory)[effects_[choice.move].reaction];
    if (drift.drifts) {
      kinetics.prefactor *= isobit::exp(
          drift_exponent(drift.terms.data(), head_.conditions.temperature_at(clock_.time)) - drift.ceiling);
    }
    const PhiloxWords words = random_.words(Purpose::kEvent, clock_.draws - 1, 1, 0);
    return Dice::share_of(words.a, words.b) * bound < rate_of(kinetics, factors, influence, now);
  }

  ISOBIT_INLINE double next_time() const { return head_.times.in(task_.memory)[head_.times_passed]; }
  ISOBIT_INLINE std::int64_t next_count() const { return head_.counts.in(task_.memory)[head_.counts_passed]; }
  ISOBIT_INLINE double time_until(double time) const {
    const double wait = (time - clock_.time) - clock_.time_rest;
    return wait > 0 ? wait : 0;
  }

  ISOBIT_INLINE void set_limits() {
    time_limit_ = next_time() < head_.window_end ? next_time() : head_.window_end;
    event_limit_ = next_count() < head_.scaling_due ? next_count() : head_.scaling_due;
    draw_limit_ = head_.last_draw;
  }

  ISOBIT_INLINE bool end(Status status) {
    once(team_, [&] {
      head_.status = status;
      head_.culprit = static_cast<int>(last_reaction_);
    });
    return false;
  }

  // Deals with what kept `step` from its draw, and returns whether the leg goes on.
  ISOBIT_INLINE bool attend() {
    using Cause = Reading::Cause;
    if (chain_ > 0) return end(Status::kEndlessChain);
    const double total = timed_.weigh(team_);
    if (total >= kMostRate) return end(Status::kOverflow);
    const bool out_of_budget = clock_.draws >= draw_limit_;
    Cause cause = Cause::kPause;
    if (clock_.events >= next_count()) {
      cause = Cause::kCount;
    } else if (clock_.events >= head_.scaling_due) {
      return end(Status::kDueForScaling);
    } else if (!out_of_budget && total > 0 && head_.window_end < next_time()) {
      pass_time(time_until(head_.window_end), head_.window_end, 0);
      return end(Status::kEndOfWindow);
    } else if (!out_of_budget && next_time() < kNever) {
      cause = Cause::kTime;
    }
    record(cause, cause == Cause::kTime ? next_time() : clock_.time, total == 0);
    if (cause == Cause::kPause) return end(out_of_budget ? Status::kOutOfBudget : Status::kArrived);
    once(team_, [&] { ++(cause == Cause::kTime ? head_.times_passed : head_.counts_passed); });
    if (head_.times_passed == head_.time_stops || head_.counts_passed == head_.count_stops)
      return end(Status::kArrived);
    set_limits();
    return true;
  }

  ISOBIT_INLINE void record(Reading::Cause cause, double time, bool halted) {
    std::byte* block = task_.record(head_.readings);
    const double wait = cause == Reading::Cause::kTime ? time_until(time) : 0;
    each(team_, census_size_, [&](Index index) {
      Record::census().in(block)[index] = census_[index];
      Record::integral(tables_).in(block)[index] = integral_[index] + census_[index] * wait;
    });
    each(team_, tables_.reactions,
         [&](Index index) { Record::events(tables_).in(block)[index] = events_[index]; });
    once(team_, [&] {
      double energy = 0;
      for (Index cell = 0; head_.reads_energy && cell < tables_.cells; ++cell)
        energy += task_.raters().energy(tables_.cell_energy, surface_.around(cell));
      *reinterpret_cast<Record*>(block) = {clock_, time, energy, cause, halted};
      ++head_.readings;
    });
  }

  const Task& task_;
  const Tables& tables_;
  Head& head_;
  Team& team_;
  Surface<Code> surface_;
  Chooser timed_;
  Chooser instant_;
  const Effect* effects_;
  const Write* writes_;
  std::int64_t* events_;
  double* census_;
  double* integral_;
  Index census_size_;
  bool has_instants_;
  Clock clock_;
  Random random_;
  double time_limit_ = 0;
  std::int64_t event_limit_ = 0;
  std::int64_t draw_limit_ = 0;
  /// Instant reactions in a row.
  std::int64_t chain_ = 0;
  Index last_reaction_ = 0;
};

}  // namespace isobit::surface::events
