#pragma once

#include <cstdint>

namespace isobit::reactor {

/// What is solved for, and the eigenvalue so far.
struct Goal {
  /// With a source, lambda stays 1.
  bool has_source = false;
  /// 1 / k_eff.
  double lambda = 1;
  /// The total production that an eigenvector is scaled to.
  double production = 1;
  /// Modes whose k_eff differ by less than this share cannot be told apart yet, so their mix changes with
  /// care.
  double resolution = 0;
  /// The share of its change that a direct solve leaves out of lambda.
  double lag = 0;
  /// The largest relative change that a direct solve made in the latest outer iteration. Changes within one
  /// iteration can cancel, so the flux has only converged if this is small too.
  double swing = 0;
};

/// A way to improve the flux of a level.
class Iteration {
 public:
  virtual ~Iteration() = default;

  /// One outer iteration.
  virtual void improve(Goal& goal) = 0;
  /// Asks for smaller corrections from now on.
  virtual void hold_back() {}
  /// The passes over all cells and groups of the finest level so far.
  virtual std::int64_t sweeps() const = 0;
};

}  // namespace isobit::reactor
