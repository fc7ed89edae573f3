#include "isobit/surface/observing/ledger.hpp"

#include <algorithm>

namespace isobit::surface {

Ledger::Ledger(const System& system, Census census)
    : system_(system),
      census_(std::move(census)),
      census_sums_(census_.size()),
      events_(system.model.reactions.size()) {}

void Ledger::book(std::span<const Count> totals, std::uint64_t base_slot, Tick end) {
  for (std::size_t index = 0; index < census_.size(); ++index) {
    census_sums_[index] += static_cast<__int128>(census_[index]) * (slot_of(end) - slot_of(now_));
  }
  for (int index = 0; index < std::ssize(system_.program.counters); ++index) {
    const Counter& counter = system_.program.counters[index];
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

std::vector<double> Ledger::coverages() const {
  const Model& model = system_.model;
  std::vector<double> shares(model.species.size());
  for (std::size_t index = 0; index < census_.size(); ++index)
    shares[index % shares.size()] += static_cast<double>(census_[index]);
  for (double& share : shares) share /= static_cast<double>(model.lattice.site_count());
  return shares;
}

std::vector<double> Ledger::take_census_sums() {
  std::vector<double> sums(census_sums_.begin(), census_sums_.end());
  std::ranges::fill(census_sums_, 0);
  return sums;
}

std::vector<double> gas_made(const Model& model, std::span<const std::int64_t> events,
                             std::span<const std::int64_t> earlier) {
  std::vector<double> made(model.gases.size());
  for (std::size_t reaction = 0; reaction < events.size(); ++reaction) {
    for (std::size_t gas = 0; gas < made.size(); ++gas) {
      made[gas] +=
          static_cast<double>(model.reactions[reaction].gas[gas] * (events[reaction] - earlier[reaction]));
    }
  }
  return made;
}

}  // namespace isobit::surface
