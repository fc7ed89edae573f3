#include "isobit/surface/engines/slabs.hpp"

namespace isobit::surface {

Margin::Margin(const System& system, const Cell& halo, const Slab& pooled)
    : share_(system.model.lattice, system.ranks, halo, pooled) {
  if (share_.is_split()) moves_ = share_.moves();
}

void Margin::exchange(Buffer<State>& states) const {
  if (moves_)
    moves_->run(states.device(), states.data() + share_.own_offset(), states.data(), share_.layer_bytes());
}

Buffer<State> Margin::adopt(const Share& from, Buffer<State> states) const {
  if (!share_.is_split() || states.size() == 0) return states;
  return Portion(from, states.data()).copy_as(share_);
}

bool judge_window(const Ranks& ranks, std::span<const Count> totals, std::span<const Tick> stops,
                  Pilot& pilot, std::span<Count> tallies) {
  if (ranks.any(totals[tally::kFailed] != 0)) {
    pilot.redo_window(stops.data());
    return false;
  }
  const auto size = static_cast<int>(totals.size());
  for (int entry = 0; entry < size; ++entry) pilot.add_to_stop(tallies.data(), size, totals.data(), entry);
  pilot.keep_window(stops.data());
  return true;
}

void sum_over_ranks(const Ranks& ranks, int size, std::vector<Count>& tallies) {
  if (ranks.count() == 1) return;
  // A stop at a time, since each rank gets the tallies of all.
  for (std::size_t first = 0; first < tallies.size(); first += size) {
    const std::span<Count> totals = std::span(tallies).subspan(first, size);
    const std::vector<Count> parts = ranks.gather_equal<Count>(totals);
    std::ranges::fill(totals, 0);
    for (std::size_t part = 0; part < parts.size(); part += size)
      tally::merge(totals.data(), &parts[part], size);
  }
}

}  // namespace isobit::surface
