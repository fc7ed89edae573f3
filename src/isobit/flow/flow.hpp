#pragma once

#include <array>
#include <memory>

#include "isobit/compute/buffer.hpp"
#include "isobit/flow/time_field.hpp"
#include "isobit/flow/velocity.hpp"

namespace isobit::flow {

/// A velocity on the faces of a mesh, as the rate at which each coordinate changes: on a sphere, in degrees
/// a second. Each array is laid out as `faces_of(mesh.cells(), axis)`.
class Flow {
 public:
  /// For times from 0 to `end`. With `face_means`, formulas are averaged over each face instead of taken at
  /// its centre. `velocity` must outlive the flow. Throws InputError for gaps that the case does not allow.
  Flow(const Device& device, const Velocity& velocity, const Mesh& mesh, double end, bool face_means);

  /// Null if nothing moves along that axis.
  TimeField* along(int axis) const { return fields_[axis].get(); }
  /// 1 for each cell with a face whose velocity is NaN, as its file has no data there. Empty if there is
  /// none.
  const Buffer<std::uint8_t>& gaps() const { return gaps_; }

 private:
  std::array<std::unique_ptr<TimeField>, 3> fields_;
  Buffer<std::uint8_t> gaps_;
};

}  // namespace isobit::flow
