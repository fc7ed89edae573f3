#pragma once

#include <array>
#include <memory>

#include "isobit/reactor/drift/passage.hpp"

namespace isobit::flow {
class Flow;
}

namespace isobit::reactor::drift {

/// The volume that crosses each face of a passage in a second. None crosses a wall, and every cell passes on
/// what it gets.
class FaceFlows {
 public:
  /// Those of time 0. All three must outlive this.
  FaceFlows(const Passage& passage, const FuelFlow& flow, const Mesh& mesh);
  ~FaceFlows();

  bool changes_with_time() const { return changes_with_time_; }
  /// Throws InputError if the given flow needs more of a correction than it allows.
  void set_time(double time);
  Couplings couplings() const;
  /// The root mean square of the change to the given flow, over that of the flow.
  double correction() const { return correction_; }

 private:
  using Faces = std::array<Field<float>, 3>;

  Sums<2> sample(double time, Faces& conductances);
  /// Returns the kinetic energy of the change.
  double project(const Faces& conductances);
  [[noreturn]] void refuse(double time, bool leaks) const;

  const Passage& passage_;
  const FuelFlow& flow_;
  const Geometry& geometry_;
  bool changes_with_time_;
  std::unique_ptr<flow::Flow> velocities_;
  Faces flows_;
  double correction_ = 0;
};

}  // namespace isobit::reactor::drift
