#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "isobit/surface/engines/planner.hpp"

namespace isobit::surface {

/// Keeps a share's margin up to date. Each call takes every rank.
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

/// What the engines with tiles have in common: windows, and ranks that keep in step.
class TiledEngine : public Engine {
 public:
  std::vector<Count> advance(std::span<const Tick> stops) final;
  EngineFigures figures() const override { return plan_.figures(pilot_, rescues_); }

 protected:
  TiledEngine(const System& system, const Device& device, TilePlan plan, Tick now, const Slab& pooled = {});

  /// Runs one window or more, and adds to the tallies of the stops.
  virtual void run_windows(std::span<const Tick> stops, std::span<Count> tallies) = 0;
  /// Gets past a single slot that has failed, or makes sure that it can be.
  virtual void rescue(std::span<const Tick> stops, std::span<Count> tallies) = 0;
  virtual void begin(std::span<const Tick> /*stops*/) {}

  /// Keeps the pilot's window if it stands on every rank, and adds this rank's `totals` for each leg to the
  /// tally of its stop. Otherwise it sets a shorter one. Returns whether the window stands.
  bool judge_window(std::span<const Count> totals, std::span<const Tick> stops, std::span<Count> tallies);

  int tally_size() const { return tally::size(plan_.job.counters); }
  Buffer<State>& present() { return lattices_[pilot_.current]; }
  Buffer<State>& spare() { return lattices_[pilot_.current ^ 1]; }

  System system_;
  Device device_;
  TilePlan plan_;
  Pilot pilot_;
  Margin margin_;
  std::array<Buffer<State>, 2> lattices_;
  std::int64_t rescues_ = 0;
};

}  // namespace isobit::surface
