#include "isobit/surface/engines/tiled_engine.hpp"

namespace isobit::surface {
namespace {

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

}  // namespace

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

TiledEngine::TiledEngine(const System& system, const Device& device, TilePlan plan, Tick now,
                         const Slab& pooled)
    : system_(system),
      device_(device),
      plan_(std::move(plan)),
      pilot_{.now = now, .span = static_cast<float>(plan_.window_slots)},
      margin_(system, plan_.job.tiling.halo, pooled) {}

std::vector<Count> TiledEngine::advance(std::span<const Tick> stops) {
  std::vector<Count> tallies(stops.size() * tally_size());
  begin(stops);
  pilot_.begin(stops.data(), static_cast<int>(stops.size()));
  while (pilot_.is_running()) {
    run_windows(stops, tallies);
    if (!pilot_.stuck) continue;
    pilot_.stuck = false;
    ++rescues_;
    rescue(stops, tallies);
  }
  sum_over_ranks(system_.ranks, tally_size(), tallies);
  return tallies;
}

bool TiledEngine::judge_window(std::span<const Count> totals, std::span<const Tick> stops,
                               std::span<Count> tallies) {
  if (system_.ranks.any(totals[tally::kFailed] != 0)) {
    pilot_.redo_window(stops.data());
    return false;
  }
  const int size = tally_size();
  for (int leg = 0; leg < std::ssize(totals) / size; ++leg) {
    for (int entry = 0; entry < size; ++entry)
      pilot_.add_to_stop(tallies.data(), size, &totals[leg * size], entry, leg);
  }
  pilot_.keep_window(stops.data());
  return true;
}

}  // namespace isobit::surface
