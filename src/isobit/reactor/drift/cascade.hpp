#pragma once

#include <array>
#include <deque>
#include <vector>

#include "isobit/reactor/drift/tier.hpp"

namespace isobit::reactor::drift {

/// In cells along the axis, on a shortcut's last grid.
inline constexpr int kLongestShortcut = 64;
/// Along a shorter axis, the finest grid's own passes do as well.
inline bool has_shortcut(double cells) { return cells > 2 * kLongestShortcut; }

/// A rough solver, in single precision, for a balance of flows between the cells of a box: upwind transport,
/// or a potential. Residuals are summed down to a single cell, and the correction is relaxed on the way back.
///
/// Where the flow follows an axis, an error that alternates across it is neither mixed away nor seen by those
/// grids, and a pass carries it by one cell. Grids that are coarse along that axis alone are its shortcut.
class Cascade {
 public:
  /// The factors of the balance: removal * capacity * value + speed * net outflow = residual.
  struct Terms {
    double removal = 0;
    double speed = 1;
    /// The share of what leaves the box that comes back in.
    double recycled = 0;
    int passes = 0;
    /// By axis: whether to take its shortcut, if it is long enough to have one.
    std::array<bool, 3> shortcuts{};
  };

  /// `lengths` are the box's. `couplings` must outlive this, and have their halos filled. Those that are the
  /// same both ways are conductances.
  Cascade(const Device& device, const Box& box, const std::array<double, 3>& lengths,
          const Couplings& couplings, Field<float> capacities);

  const float* capacities() const { return tiers_.front().capacities.data(); }
  const float* outflows() const { return tiers_.front().outflows.data(); }
  void set_terms(const Terms& terms);
  /// To be filled before each `solve`.
  float* residuals() { return tiers_.front().residuals.data(); }
  /// The correction, which stays until the next call. `effort` multiplies the passes.
  const float* solve(int effort);

 private:
  void coarsen(const std::array<double, 3>& lengths, bool conducts);
  void make_shortcut(int axis);
  float solve_coarsest();
  int passes_on(const Tier& tier) const;
  void take_shortcut(int axis, float outside, int effort);

  std::deque<Tier> tiers_;
  /// By axis: grids that are joined along it alone. They are made when they are first needed.
  std::array<std::deque<Tier>, 3> shortcuts_;
  /// The axes whose shortcuts the terms call for.
  std::vector<int> long_ways_;
  Terms terms_;
  /// Of the single cell.
  double capacity_ = 0;
  double outflow_ = 0;
};

}  // namespace isobit::reactor::drift
