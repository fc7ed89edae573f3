#include "isobit/advection/itinerary.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace isobit::advection {

double Itinerary::stop() const {
  return snapshots_taken_ < model_.snapshots.size() ? model_.snapshots[snapshots_taken_] : model_.end;
}

TimeStep Itinerary::next() const {
  const bool is_last = steps_since_origin_ + 1 >= whole_count((stop() - origin_) / step_);
  return {time(), is_last ? stop() : origin_ + static_cast<double>(steps_since_origin_ + 1) * step_, is_last};
}

void Itinerary::pass(const TimeStep& step) {
  is_step_free_ = false;
  ++steps_taken_;
  ++steps_since_origin_;
  if (!step.is_last) return;
  origin_ = step.to;
  steps_since_origin_ = 0;
}

bool Itinerary::take_snapshot() {
  if (snapshots_taken_ == model_.snapshots.size() || stop() != origin_) return false;
  ++snapshots_taken_;
  return true;
}

std::int64_t Itinerary::steps_left() const {
  std::int64_t steps = -steps_since_origin_;
  double time = origin_;
  const auto go_to = [&](double stop) {
    if (stop > time) steps += static_cast<std::int64_t>(whole_count((stop - time) / step_));
    time = stop;
  };
  std::ranges::for_each(std::span(model_.snapshots).subspan(snapshots_taken_), go_to);
  go_to(model_.end);
  return steps;
}

void Itinerary::keep(Archive archive) {
  const double chosen_step = step_;
  std::vector<double> taken(model_.snapshots.data(), model_.snapshots.data() + snapshots_taken_);
  double saved_step = is_step_free_ ? 0 : step_;
  archive.keep("step", saved_step);
  archive.keep("origin", origin_);
  archive.keep("steps_since_origin", steps_since_origin_);
  archive.keep("steps_taken", steps_taken_);
  archive.keep("snapshots", taken);
  archive.keep("has_changed_step", has_changed_step_);
  if (!archive.restoring()) return;
  step_ = saved_step;
  snapshots_taken_ = taken.size();
  if (model_.end <= time())
    model_.end_origin.refuse(fmt::format("must be after {:.9g}, which the run has reached", time()));
  if (taken.size() > model_.snapshots.size() ||
      !std::equal(taken.begin(), taken.end(), model_.snapshots.begin()) || (stop() <= time() && time() > 0)) {
    throw InputError(
        model_.end_origin.location,
        fmt::format("output.times: those up to {:.9g}, which the run has reached, cannot change", time()));
  }
  if (step_ == chosen_step) return;
  has_changed_step_ = has_changed_step_ || (steps_taken_ > 0 && saved_step > 0);
  origin_ = time();
  steps_since_origin_ = 0;
  step_ = chosen_step;
}

}  // namespace isobit::advection
