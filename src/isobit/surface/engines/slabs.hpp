#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/tiles/windows.hpp"

// What the engines do on the host so that ranks keep in step. Each call takes every rank.
namespace isobit::surface {

/// Keeps a share's margin up to date.
class Margin {
 public:
  Margin(const System& system, const Cell& halo, const Slab& pooled = {});

  const Share& share() const { return share_; }
  void exchange(Buffer<State>& states) const;
  /// States of the same slab on the host, laid out with this margin in place of that of `from`.
  Buffer<State> adopt(const Share& from, Buffer<State> states) const;

 private:
  Share share_;
  std::optional<LayerMoves> moves_;
};

/// Keeps the pilot's window if it stands on every rank, and adds this rank's `totals` to its stop's tally.
/// Otherwise it sets a shorter one. Returns whether the window stands.
bool judge_window(const Ranks& ranks, std::span<const Count> totals, std::span<const Tick> stops,
                  Pilot& pilot, std::span<Count> tallies);

/// Adds up tallies of `size` entries each over the ranks.
void sum_over_ranks(const Ranks& ranks, int size, std::vector<Count>& tallies);

}  // namespace isobit::surface
