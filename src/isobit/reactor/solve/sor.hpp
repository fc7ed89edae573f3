#pragma once

#include "isobit/reactor/solve/iteration.hpp"
#include "isobit/reactor/solve/level.hpp"

namespace isobit::reactor {

/// Power iteration, with red-black successive over-relaxation for each generation's flux.
class Sor : public Iteration {
 public:
  /// Finds each group's relaxation factor.
  explicit Sor(Level& level);

  void improve(Goal& goal) override;
  std::int64_t sweeps() const override { return sweeps_; }
  /// One pass over all groups and both colours, with the sources of the latest outer iteration.
  void sweep() { relax(level_.flux(), sources_.data()); }
  std::vector<double> factors() const { return factors_.to_vector(); }

 private:
  void relax(Field<double>& flux, const double* sources);
  void find_factors();

  Level& level_;
  Field<double> sources_;
  Buffer<double> factors_;
  int sweeps_per_outer_ = 0;
  std::int64_t sweeps_ = 0;
};

/// The neutrons that a level's flux makes by fission.
double total_production(Level& level);
/// Multiplies a level's flux.
void rescale(Level& level, double factor);

}  // namespace isobit::reactor
