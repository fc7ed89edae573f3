#include "isobit/reactor/kinetics/step_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::reactor {
namespace {

// The formula is unstable if steps keep growing by more than 1 + sqrt(2).
constexpr double kMostGrowth = 2.3;

// Shorter steps would be lost in the rounding of the time.
double shortest_step(double time) { return std::max(1e-12 * time, 1e-15); }

double share(double miss, double amount) { return amount > 0 ? miss / amount : 0; }

// The flux's shape is foretold by a polynomial, and its size by one in the logarithm of the power.
Weights guess_at_flux(const Moment* last, int count, const Weights& foretold) {
  double growth = 0;
  for (int age = 0; age < count; ++age) {
    if (!(last[-age].watts > 0)) return foretold;
    growth += foretold[age] * isobit::log(last[-age].watts / last->watts);
  }
  Weights guess{};
  const double watts = last->watts * isobit::exp(std::clamp(growth, -1.0, 1.0));
  for (int age = 0; age < count; ++age) guess[age] = foretold[age] * (watts / last[-age].watts);
  return guess;
}

}  // namespace

StepControl::StepControl(const Schedule& schedule, std::vector<double> breaks)
    : schedule_(schedule),
      breaks_(std::move(breaks)),
      length_(schedule.longest_step * (schedule.fixed_step ? 1 : 0.01)) {
  std::ranges::sort(breaks_);
}

double StepControl::next_break(double time) const {
  const auto next = std::ranges::upper_bound(breaks_, time + shortest_step(time));
  return next == breaks_.end() ? std::numeric_limits<double>::infinity() : *next;
}

int StepControl::usable(const std::vector<Moment>& history) const {
  const Moment& last = history.back();
  return std::ranges::binary_search(breaks_, last.time) ? 1 : static_cast<int>(last.smooth);
}

StepRule StepControl::rule(const std::vector<Moment>& history, double latest) const {
  const Moment* last = &history.back();
  const double goal = std::min(next_break(last->time), latest);
  const double room = goal - last->time;
  // The last steps before a break are made alike, and none is a sliver.
  const double steps = std::ceil(room / length_ * (1 - 1e-9));
  const bool evened = schedule_.fixed_step ? std::isfinite(room) : steps <= 3;
  StepRule rule{.time = steps <= 1 ? goal : last->time + (evened ? room / steps : length_)};
  // Rounding must not add up, and leave a last step of next to nothing.
  if (schedule_.fixed_step && steps > 1) rule.time = multiple(1, rule.time);
  const double length = rule.time - last->time;
  const int count = usable(history);
  const double ratio = count > 1 ? length / (last->time - last[-1].time) : 0;
  rule.past = {(1 + ratio) / length, -ratio * ratio / (1 + ratio) / length, 0};
  rule.rate = rule.past[0] + rule.past[1];
  rule.foretold = polynomial_weights(last, count, rule.time);
  rule.guess = guess_at_flux(last, count, rule.foretold);
  return rule;
}

// How far a state is from the polynomial through the last three gives the truncation error. What that does to
// the flux is bounded by its share of the step's source, in which prompt neutrons hardly count once the step
// is long. They must still be smooth enough to be interpolated.
double StepControl::error_of(const std::vector<Moment>& history, const StepRule& rule,
                             const StepSums& sums) const {
  const double flux = share(sums.neutrons.miss, sums.neutrons.amount);
  // A rise in temperature that is still small is judged against one that would matter.
  constexpr double kKelvin = 10;
  const double slow = std::max(share(sums.precursors.miss, sums.precursors.amount),
                               share(sums.rises.miss, sums.rises.amount + kKelvin * sums.fuel_volume));
  const int count = usable(history);
  // With fewer states the miss is the first or the second difference, which is far more than the error.
  if (count < kPast) return std::max(flux, slow) / (count == 1 ? 200 : 50);
  const double prompt = share(sums.neutrons.miss, sums.neutrons.amount + sums.precursors.amount);
  const double truncation = 1 / (rule.rate * (rule.time - history.end()[-kPast].time));
  return std::max(truncation * std::max(prompt, slow), flux / 200);
}

bool StepControl::judge(const std::vector<Moment>& history, const StepRule& rule,
                        const std::optional<StepSums>& sums) {
  const double now = history.back().time;
  const double length = rule.time - now;
  const bool can_shrink = !schedule_.fixed_step && length > 2 * shortest_step(now);
  // Shorter steps get past a passing failure, but would only crawl through a mesh that is too coarse.
  constexpr int kForgiven = 30;
  if (!sums && (!can_shrink || ++failures_ > kForgiven + std::ssize(history) / 20)) {
    throw RunError(fmt::format("the flux did not converge in a step of {:.3g} s at {:.6g} s; {}", length, now,
                               schedule_.fixed_step ? "shorten transient.step, or leave it out"
                                                    : "try a finer geometry.mesh or finite differences"));
  }
  if (schedule_.fixed_step) return true;
  const double error = sums ? error_of(history, rule, *sums) / schedule_.tolerance : 0;
  const double fit = sums ? 0.85 * isobit::pow(error + 1e-30, -1.0 / usable(history)) : 0.25;
  if (can_shrink && (!sums || error > 2)) {
    ++rejected_;
    length_ = std::max(length * std::max(fit, usable(history) == 1 ? 1e-3 : 0.1), shortest_step(now));
    return false;
  }
  // The next step is of a higher order, so this one's error says little of it.
  const double growth = usable(history) < kPast ? std::max(fit, 1.5) : fit;
  length_ =
      std::clamp(length * std::min(growth, kMostGrowth), shortest_step(rule.time), schedule_.longest_step);
  if (rule.time == next_break(now)) length_ = std::max(0.1 * length_, shortest_step(rule.time));
  return true;
}

void StepControl::restart(double time, const StepControl& earlier) {
  breaks_.insert(std::ranges::upper_bound(breaks_, time), time);
  if (!schedule_.fixed_step)
    length_ = std::max(0.1 * std::min(earlier.length_, schedule_.longest_step), shortest_step(time));
  rejected_ = earlier.rejected_;
  failures_ = earlier.failures_;
}

void StepControl::keep(Archive& archive) {
  archive.keep("next_step", length_);
  archive.keep("rejected", rejected_);
  archive.keep("failures", failures_);
}

}  // namespace isobit::reactor
