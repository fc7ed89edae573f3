#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isobit/surface/tiles/beds.hpp"
#include "isobit/surface/tiles/trial_order.hpp"

namespace isobit::surface {

/// The asynchronous mode on a tile, for one thread.
///
/// Most trials do not fit, and sorting them or branching on them would take most of the time. So a trial that
/// does not fit when its batch begins is put to sleep on the site that keeps it from fitting, and joins the
/// order only if that site is written before its time.
class TrialsInTurn {
 public:
  /// Takes a loaded tile through its window, which is cut into legs that end at those ticks of it. Adds to a
  /// tally for each leg, and returns false if a trial in the core was left undecided.
  bool run(const TileWork& work, std::span<const std::uint32_t> legs, Count* tallies);

 private:
  /// A state, under the number of the last batch that put a trial to sleep on it.
  using Site = StampedSite;
  struct WatchedSites;

  template <int kShape>
  bool run_batches(const TileWork& work, std::span<const std::uint32_t> legs);
  /// Lists the trials that may fit and puts the others to sleep. Returns the length of the list.
  int select(std::uint32_t* awake);
  /// Applies the trials of the order from `current_` on that come before a tick.
  template <int kShape>
  bool apply(std::uint32_t end, Count* totals);
  void wake(const Site* site);

  const TileWork* work_ = nullptr;
  DrawnTrials batch_;
  TrialOrder order_;
  std::vector<Site> sites_;
  /// One for the events of the halo, which spares a branch, and one for each leg.
  std::vector<Count> tallies_;
  Site stamp_ = 0;
  /// The trial being applied.
  const TrialOrder::Key* current_ = nullptr;
};

}  // namespace isobit::surface
