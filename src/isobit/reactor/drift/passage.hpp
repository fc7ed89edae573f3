#pragma once

#include <array>
#include <vector>

#include "isobit/reactor/drift/passage_kernels.hpp"
#include "isobit/reactor/mesh/mesh.hpp"

namespace isobit::reactor {
struct FuelFlow;
}

namespace isobit::reactor::drift {

/// The room that the fuel has: a mesh as a box, with its measures, its walls and its openings.
class Passage {
 public:
  Passage(const Device& device, const FuelFlow& flow, const Mesh& mesh);

  const Device& device() const { return device_; }
  const Box& box() const { return view_.box; }
  const PassageView& view() const { return view_; }
  const Axis& axis(int index) const { return axes_[index]; }
  /// The box's axis for one of the model's.
  int axis_for(int model_axis) const { return model_axis == layer_axis_ ? 2 : model_axis; }
  std::array<double, 3> lengths() const;

 private:
  void measure(int index, bool radial);

  Device device_;
  int layer_axis_;
  std::array<Axis, 3> axes_;
  std::array<Buffer<AxisCell>, 3> cells_;
  Buffer<double> fractions_;
  PassageView view_{};
};

}  // namespace isobit::reactor::drift
