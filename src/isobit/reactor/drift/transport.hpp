#pragma once

#include <array>
#include <memory>

#include "isobit/reactor/drift/cascade.hpp"
#include "isobit/reactor/drift/loop.hpp"
#include "isobit/reactor/drift/mixer.hpp"
#include "isobit/reactor/drift/passage.hpp"
#include "isobit/reactor/drift/transport_kernels.hpp"

namespace isobit::reactor::drift {

/// Solves the balance of one family of precursors at a time, in a given flow.
class Transport {
 public:
  struct Terms {
    int family;
    /// Decay, and the rate of a time step.
    double removal;
    /// A factor on the flow.
    double speed;
    Inlet inlet;
    double tolerance;
    bool steady;
  };

  /// The passage must outlive this.
  Transport(const Passage& passage, const Mesh& mesh, int families);

  /// They must stay as they are until the next call.
  void set_flows(const Couplings& flows);
  /// The volume of the fuel that flows, and what leaves the box in a second, before any factor.
  double volume() const { return totals_.volume; }
  double throughput() const { return totals_.leaving; }
  /// Whether more leaves than the rounding of a velocity that is 0 at the openings.
  bool passes_through() const { return totals_.leaving > 1e-12 * totals_.passed; }
  std::int64_t iterations() const { return iterations_; }

  /// As Drift::solve. Returns the mean concentration at the outlets.
  double solve(const Terms& terms, const Field<double>& sources, Field<double>& amounts);

 private:
  Carriage carriage(double inlet) const;
  double outlet() const;
  void converge(const Terms& terms, double supply);
  double find_residual(const Terms& terms, double unit);

  const Passage& passage_;
  int families_;
  Buffer<int> plane_cells_;
  std::array<Buffer<double>, 3> weights_;
  Couplings flows_{};
  std::unique_ptr<Cascade> cascade_;
  FlowTotals totals_;
  Field<double> sources_;
  Field<double> values_;
  Mixer mixer_;
  std::int64_t iterations_ = 0;
};

}  // namespace isobit::reactor::drift
