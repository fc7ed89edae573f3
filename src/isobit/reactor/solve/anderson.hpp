#pragma once

#include <array>
#include <vector>

#include "isobit/reactor/solve/anderson_kernels.hpp"
#include "isobit/reactor/solve/level.hpp"

namespace isobit::reactor {

/// Anderson's acceleration of a fixed-point iteration, with an estimate of the error that is left.
class Anderson {
 public:
  /// The first field is the flux, which alone has its halos kept and its changes measured. The others follow
  /// it. Their present values are the first input.
  Anderson(const Level& level, const std::vector<Field<double>*>& fields);

  /// Forgets all steps, and takes the present values as the next one's input.
  void restart();

  /// Forgets the earlier steps alone, for an iteration that has changed.
  void forget() { filled_ = 0; }

  /// From now on, changes count for little where the flux is below this.
  void overlook(double faint) {
    faint_ = faint;
    filled_ = 0;
    amplification_ = 1;
  }

  /// From now on, this share of each step's change to the fields is left out.
  void damp(double share) { damping_ = share; }

  /// Relative errors; the flux's in the cell and group where it is largest.
  struct Errors {
    double flux;
    double eigenvalue;
  };

  /// Estimates the errors left by the step that has just changed the fields and the eigenvalue.
  /// A flux error above `flux_tolerance` may be understated.
  Errors assess(double eigenvalue_change, double flux_tolerance);
  /// The root mean square of that step's relative changes.
  double mean_change() const;
  /// Replaces that output, and its eigenvalue, by the best mix with earlier ones.
  void mix(double& lambda);

 private:
  struct Part {
    Field<double>* field;
    Buffer<double> inputs;
    std::array<Buffer<float>, kHistory> changes;
    std::array<Buffer<float>, kHistory> offsets;
  };

  History view(Part& part) const;
  double unknowns() const;
  std::vector<double> weights() const;

  const Level& level_;
  std::vector<Part> parts_;
  /// Slots hold earlier steps, the newest first.
  int filled_ = 0;
  std::array<std::array<double, kHistory>, kHistory> overlaps_{};
  std::array<double, kHistory> lambdas_{};
  /// Relative, like those of a History.
  double eigenvalue_change_ = 0;
  std::array<double, kHistory> eigenvalue_changes_{};
  double eigenvalue_offset_ = 0;
  Overlaps latest_;
  double amplification_ = 1;
  double faint_ = kFaintFlux;
  double damping_ = 0;
};

}  // namespace isobit::reactor
