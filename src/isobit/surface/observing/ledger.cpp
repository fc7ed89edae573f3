#include "isobit/surface/observing/ledger.hpp"

#include <numeric>

#include "isobit/io/archive.hpp"

namespace isobit::surface {

Ledger::Ledger(const System& system, Census census)
    : program_(system.program),
      census_(std::move(census)),
      census_sums_(census_.size()),
      events_(system.model.reactions.size()) {}

void Ledger::book(std::span<const Count> totals, std::uint64_t base_slot, Tick end) {
  for (std::size_t index = 0; index < census_.size(); ++index) {
    census_sums_[index] += static_cast<__int128>(census_[index]) * (slot_of(end) - slot_of(now_));
  }
  for (int index = 0; index < std::ssize(program_.counters); ++index) {
    const Counter& counter = program_.counters[index];
    const auto events = static_cast<std::int64_t>(totals[tally::events(index)]);
    // An event shows at the start of each later slot.
    const __int128 showings =
        static_cast<__int128>(events) * (slot_of(end) - base_slot) - totals[tally::slot_sum(index)];
    events_[counter.reaction] += events;
    for (const auto& [entry, change] : counter.census_changes) {
      census_[entry] += change * events;
      census_sums_[entry] += change * showings;
    }
  }
  trials_ += static_cast<std::int64_t>(totals[tally::kTrials]);
  if (totals[tally::kAfterLastEvent] != 0)
    quiet_since_ = (base_slot + totals[tally::kAfterLastEvent]) << kTimeBits;
  now_ = end;
}

void Ledger::read(Reading& reading) const {
  reading.events = std::accumulate(events_.begin(), events_.end(), std::int64_t{0});
  reading.trials = trials_;
  reading.census = census_;
  reading.census_integral.assign(census_sums_.begin(), census_sums_.end());
  reading.reaction_events = events_;
}

void Ledger::keep(Archive& archive) {
  archive.keep("tick", now_);
  archive.keep("census", census_);
  archive.keep("census_sums", census_sums_);
  archive.keep("trials", trials_);
  archive.keep("events", events_);
  archive.keep("quiet_since", quiet_since_);
}

}  // namespace isobit::surface
