#pragma once

#include <array>
#include <deque>
#include <memory>

#include "isobit/reactor/drift/cascade_kernels.hpp"
#include "isobit/reactor/solve/coarse_share.hpp"

namespace isobit::reactor::drift {

/// A rough solver, in single precision, for a balance of flows between the cells of a box: upwind transport,
/// or a potential. Residuals are summed down to a single cell, and the correction is relaxed on the way back.
class Cascade {
 public:
  /// The factors of the balance: removal * capacity * value + speed * net outflow = residual.
  struct Terms {
    double removal = 0;
    double speed = 1;
    /// The share of what leaves the box that comes back in.
    double recycled = 0;
    int passes = 0;
  };

  /// `lengths` are the box's. `couplings` must outlive this, and have their halos filled. Those that are the
  /// same both ways are conductances, which weaken as cells grow longer.
  Cascade(const Device& device, const Box& box, const std::array<double, 3>& lengths,
          const Couplings& couplings, Field<float> capacities);

  const float* capacities() const { return levels_.front().capacities.data(); }
  const float* outflows() const { return levels_.front().outflows.data(); }
  void set_terms(const Terms& terms);
  /// To be filled before each `solve`.
  float* residuals() { return levels_.front().residuals.data(); }
  /// The correction, which stays until the next call. `effort` multiplies the passes.
  const float* solve(int effort);

 private:
  struct Level {
    Device device;
    Box box;
    Couplings couplings;
    Field<float> capacities;
    Field<float> outflows;
    Field<float> inverses;
    Field<float> residuals;
    Field<float> values;
    Field<float> next;
    // The rest belongs to coarse levels.
    std::array<Field<float>, 3> upward;
    std::array<Field<float>, 3> downward;
    Joining joining{};
    std::unique_ptr<CoarseShare> share;
  };

  Level& add_level(const Device& device, const Box& box);
  void coarsen(const std::array<double, 3>& lengths, bool conducts);
  static void join_faces(const Level& fine, Level& coarse, int axis, float weight);
  static void join_cells(Level& fine, Level& coarse, Field<float> Level::* member);
  float solve_coarsest();
  void relax(Level& level, float outside, int effort) const;

  std::deque<Level> levels_;
  Terms terms_;
  /// Of the single cell.
  double capacity_ = 0;
  double outflow_ = 0;
};

}  // namespace isobit::reactor::drift
