#include "isobit/surface/observing/bins.hpp"

#include <algorithm>

#include "isobit/io/archive.hpp"

namespace isobit::surface {
namespace {

double power_of_two_below(double value) { return value > 0 ? std::ldexp(1.0, std::ilogb(value)) : 0; }

bool is_multiple(double offset, double width) {
  return offset == 0 || offset == std::floor(offset / width) * width;
}

bool is_test(double offset) { return offset > 0 && is_multiple(offset, power_of_two_below(offset) / 4); }

}  // namespace

Mark Mark::of(const Reading& reading) {
  Mark mark{reading.time, static_cast<double>(reading.events)};
  mark.totals.reserve(reading.census_integral.size() + reading.reaction_events.size());
  mark.totals.assign(reading.census_integral.begin(), reading.census_integral.end());
  mark.totals.insert(mark.totals.end(), reading.reaction_events.begin(), reading.reaction_events.end());
  return mark;
}

Bins::Bins(const BinPlan& plan) : plan_(plan) {
  const double longest = plan.limit.time - origin();
  if (!plan.may_end_early) {
    least_span_ = longest;
  } else if (plan.sweep > 0) {
    least_span_ = std::min(longest, 4 * plan.sweep);
  } else if (plan.origin > plan.start.time) {
    least_span_ = std::min(longest, (plan.origin - plan.start.time) / 16);
  } else {
    constexpr double kEventsBeforeRules = 256;
    const double quarter = std::ceil((plan.limit.events - plan.start.events) / 4);
    opened_ = 0;
    opening_.events =
        plan.start.events +
        (plan.origin >= 0 ? 1 : (plan.has_rule ? std::min(quarter, kEventsBeforeRules) : quarter));
    if (longest < kNever) opening_.time = std::max(first_offset(longest), width(longest));
  }
}

double Bins::width(double span) const {
  const double octave = power_of_two_below(std::max(span, least_span_)) / (plan_.origin < 0 ? 2 : 1);
  return std::max(octave / plan_.fewest, std::min(power_of_two_below(0.7 * plan_.sweep), octave / 4));
}

double Bins::offset_after(double offset) const {
  if (offset < 0) return 0;
  const double step = width(offset);
  return (std::floor(offset / step) + 1) * step;
}

double Bins::first_offset(double span) const {
  return plan_.origin < 0 && span > 0 ? std::floor(span / 2 / width(span)) * width(span) : 0;
}

void Bins::add_stops(Itinerary& itinerary, bool tests) const {
  if (opened_ == 0) {
    itinerary.end_at(false, origin() + opening_.time);
    itinerary.end_at(true, opening_.events);
    return;
  }
  double offset = passed_;
  itinerary.add(false, [&] {
    offset = offset_after(offset);
    if (tests && is_test(offset)) itinerary.end_at(false, origin() + offset);
    return origin() + offset;
  });
}

bool Bins::take(const Moment& now, const Reading& reading) {
  double offset = -1;
  if (!is_waiting()) {
    while (!is_waiting() && origin() + offset_after(passed_) <= now.time)
      offset = passed_ = offset_after(passed_);
  } else if (now.time >= origin() + opening_.time) {
    opened_ = 1;
    offset = passed_ = opening_.time;
  } else if (now.events >= opening_.events) {
    // Events that take no time give no scale.
    passed_ = reading.time - origin();
    if (passed_ == 0) opening_.events = now.events + 1;
    opened_ = passed_ > 0 ? 1 : 0;
  }
  if (offset < 0) return false;
  marks_.push_back(Mark::of(reading));
  marks_.back().offset = offset;
  if (!is_test(offset)) return false;
  const double step = width(offset);
  const double first = first_offset(offset);
  std::erase_if(marks_,
                [&](const Mark& mark) { return mark.offset < first || !is_multiple(mark.offset, step); });
  return true;
}

std::vector<Mark> Bins::edges(double end, const Reading& last) const {
  const double span = std::max(end - origin(), passed_);
  const double step = width(span);
  const double first = first_offset(span);
  // With other limits, an extended run may have begun its edges sooner than an unbroken one.
  const double fewest_events = end < plan_.limit.time && opening_.events < kNever ? opening_.events : 0;
  std::vector<Mark> edges;
  for (const Mark& mark : marks_) {
    const bool is_origin = mark.offset == 0 && plan_.origin >= 0;
    if (is_origin || (mark.offset >= first && mark.events >= fewest_events && is_multiple(mark.offset, step)))
      edges.push_back(mark);
  }
  if (!edges.empty() &&
      (edges.size() > 1 ? span - edges.back().offset < step / 2 : edges[0].time == last.time))
    edges.pop_back();
  Mark end_mark = Mark::of(last);
  if (edges.empty()) edges.push_back(plan_.start);
  edges.push_back(std::move(end_mark));
  return edges;
}

void Bins::keep(Archive archive) {
  double finest = width(0);
  Moment opening = opening_;
  archive.keep("finest", finest);
  archive.keep("opening", opening);
  archive.keep("opened", opened_);
  archive.keep("passed", passed_);
  const bool opens_sooner =
      opening.time > opening_.time || (plan_.origin < 0 && opening.events > opening_.events);
  if (passed_ >= 0 && (finest > width(0) || opens_sooner)) {
    throw InputError(
        "this end is too much earlier than the one that the run was started for, so its averages "
        "would be too coarse; keep the end, or make it later");
  }
  opening_.events = std::max(opening_.events, opening.events);

  std::vector<double> heads;
  std::vector<double> totals;
  for (const Mark& mark : marks_) {
    heads.insert(heads.end(), {mark.offset, mark.time, mark.events});
    totals.insert(totals.end(), mark.totals.begin(), mark.totals.end());
  }
  archive.keep("edges", heads);
  archive.keep("totals", totals);
  marks_.resize(heads.size() / 3);
  for (std::size_t index = 0; archive.restoring() && index < marks_.size(); ++index) {
    const std::size_t size = totals.size() / marks_.size();
    const std::span<const double> row = std::span(totals).subspan(index * size, size);
    marks_[index] = {heads[3 * index + 1], heads[3 * index + 2], {row.begin(), row.end()}, heads[3 * index]};
  }
}

}  // namespace isobit::surface
