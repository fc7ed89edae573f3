#include "isobit/surface/observing/cadence.hpp"

#include <algorithm>

#include "isobit/io/archive.hpp"

namespace isobit::surface {
namespace {

template <class Place>
void tidy(std::vector<Place>& stops) {
  std::ranges::sort(stops);
  stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
}

std::int64_t count_at(double place) { return place < 0x1p62 ? static_cast<std::int64_t>(place) : kNoCount; }

}  // namespace

void Itinerary::push(bool by_events, double place) {
  if (by_events) {
    leg_.counts.push_back(count_at(place));
  } else {
    leg_.times.push_back(place);
  }
}

void Itinerary::end_at(bool by_events, double place) {
  double& end = by_events ? end_.events : end_.time;
  end = std::min(end, place);
}

void Itinerary::close() {
  std::erase_if(leg_.times, [&](double time) { return time > end_.time; });
  std::erase_if(leg_.counts, [&](std::int64_t count) { return count > count_at(end_.events); });
  push(false, end_.time);
  push(true, end_.events);
  tidy(leg_.times);
  tidy(leg_.counts);
  const auto most = static_cast<std::size_t>(most_stops_);
  leg_.times.resize(std::min(leg_.times.size(), most - std::min(leg_.counts.size(), most / 2)));
  leg_.counts.resize(std::min(leg_.counts.size(), most - leg_.times.size()));
}

Timetable::Timetable(const Cadence& cadence, const Moment& done, std::int64_t first)
    : cadence_(cadence), next_(first) {
  const double place = cadence.by_events ? done.events : done.time;
  for (std::int64_t stride = std::int64_t{1} << 52; place >= 0 && stride > 0; stride /= 2) {
    if (cadence.point(next_ + stride - 1) <= place) next_ += stride;
  }
}

void Timetable::add_stops(Itinerary& itinerary) const {
  std::int64_t number = next_;
  double last = 0;  // every run stops at its start
  itinerary.add(cadence_.by_events, [&] {
    double place = last;
    while (place == last) place = cadence_.point(number++);
    return last = place;
  });
}

bool Timetable::take(const Moment& now, const Reading& reading) {
  const std::int64_t before = next_;
  while (cadence_.point(next_) <= (cadence_.by_events ? now.events : now.time)) ++next_;
  // Where a run has several limits, only running shows how many points it will meet.
  constexpr std::int64_t kMostIdlePoints = 1 << 20;
  if (next_ > kMostIdlePoints && next_ > reading.events) {
    throw InputError(
        "an interval of [output] has given over a million samples, which is more than there were events; use "
        "a longer one");
  }
  if (next_ != before) taken_ = {reading.time, static_cast<double>(reading.events)};
  return next_ != before;
}

bool Timetable::was_just_due(const Reading& reading) const {
  return taken_.events == static_cast<double>(reading.events) && taken_.time >= reading.time * (1 - 0x1p-40);
}

void Timetable::keep(Archive& archive, const std::string& name) {
  archive.keep(name + ".next", next_);
  archive.keep(name + ".taken", taken_);
}

}  // namespace isobit::surface
