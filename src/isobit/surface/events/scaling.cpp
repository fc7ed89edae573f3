#include "isobit/surface/events/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isobit/io/archive.hpp"
#include "isobit/surface/engines/trajectory.hpp"

namespace isobit::surface::events {
namespace {

// By how much a step in equilibrium should be sped up, if it is `separation` times as frequent as the others.
double change_for(const Stiffness& stiffness, double separation) {
  if (separation >= stiffness.min_separation && separation <= stiffness.max_separation) return 1;
  const double wanted = (stiffness.min_separation + stiffness.max_separation) / 2 / separation;
  return std::clamp(wanted, 1 / stiffness.downscaling_limit, stiffness.upscaling_limit);
}

}  // namespace

Scaling::Scaling(const Model& model)
    : model_(model),
      factors_(model.reactions.size(), 1),
      least_factors_(factors_),
      earlier_(factors_.size()),
      while_slowed_(factors_.size()),
      due_(model.stiffness ? model.stiffness->check_every : kNoCount) {}

bool Scaling::is_in_equilibrium(std::int64_t forward, std::int64_t backward) const {
  const Stiffness stiffness = model_.stiffness.value_or(Stiffness{});
  const auto both = static_cast<double>(forward + backward);
  return forward + backward >= std::max<std::int64_t>(stiffness.min_events, 1) &&
         std::abs(static_cast<double>(forward) / both - 0.5) <= stiffness.tolerance;
}

std::vector<std::int64_t> Scaling::recent(std::span<const std::int64_t> events) const {
  std::vector<std::int64_t> counts(earlier_.size());
  for (std::size_t index = 0; index < counts.size(); ++index) counts[index] = events[index] - earlier_[index];
  return counts;
}

void Scaling::adjust(std::span<const std::int64_t> events) {
  const Stiffness stiffness = model_.stiffness.value_or(Stiffness{});
  const std::vector<std::int64_t> counts = recent(events);
  std::vector<bool> balanced(counts.size());
  // Where all steps are in equilibrium, one that is not has happened less than once.
  std::int64_t fastest_other = 1;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const Reaction& reaction = model_.reactions[index];
    balanced[index] = reaction.reverse >= 0 && is_in_equilibrium(counts[index], counts[reaction.reverse]);
    if (!balanced[index] && !reaction.instant) fastest_other = std::max(fastest_other, counts[index]);
  }
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const Reaction& reaction = model_.reactions[index];
    if (!reaction.scalable || reaction.reverse < 0 || reaction.instant) continue;
    if (factors_[index] < 1) while_slowed_[index] += counts[index];
    const double separation = static_cast<double>(counts[index] + counts[reaction.reverse]) / 2 /
                              static_cast<double>(fastest_other);
    const double change = balanced[index] ? change_for(stiffness, separation) : stiffness.upscaling_factor;
    // The bound keeps a mechanism that is all in equilibrium from slowing to a halt.
    constexpr double kLeastFactor = 1e-30;
    factors_[index] = std::clamp(factors_[index] * change, kLeastFactor, 1.0);
    least_factors_[index] = std::min(least_factors_[index], factors_[index]);
  }
  earlier_.assign(events.begin(), events.end());
  due_ = std::accumulate(events.begin(), events.end(), stiffness.check_every);
  ++adjustments_;
}

void Scaling::keep(Archive& archive) {
  if (!model_.stiffness) return;
  Archive own = archive.within("stiffness");
  own.keep("factors", factors_);
  own.keep("least_factors", least_factors_);
  own.keep("earlier", earlier_);
  own.keep("while_slowed", while_slowed_);
  own.keep("due", due_);
  own.keep("adjustments", adjustments_);
}

void Scaling::report(std::span<const std::int64_t> events, Value& summary) const {
  if (!model_.stiffness) return;
  const std::vector<std::int64_t> counts = recent(events);
  const auto slowed = [&](int index) {
    return static_cast<double>(while_slowed_[index] + (factors_[index] < 1 ? counts[index] : 0));
  };
  Value steps = Value::table();
  for (int index = 0; index < std::ssize(counts); ++index) {
    const Reaction& reaction = model_.reactions[index];
    if (least_factors_[index] == 1 || reaction.reverse < index) continue;
    Value& step = steps[reaction.name];
    step["factor"] = factors_[index];
    step["least_factor"] = least_factors_[index];
    const double larger = std::max({slowed(index), slowed(reaction.reverse), 1.0});
    step["irreversibility"] = std::abs(slowed(index) - slowed(reaction.reverse)) / larger;
  }
  summary["stiffness"]["adjustments"] = adjustments_;
  summary["stiffness"]["steps"] = std::move(steps);
}

}  // namespace isobit::surface::events
