#include "isobit/reactor/drift/passage.hpp"

#include <numbers>

#include "isobit/reactor/drift/fuel_flow.hpp"
#include "isobit/reactor/solve/coarse_share.hpp"

namespace isobit::reactor::drift {

Passage::Passage(const Device& device, const FuelFlow& flow, const Mesh& mesh)
    : device_(device), layer_axis_(mesh.layer_axis()) {
  const Geometry& geometry = mesh.model().geometry;
  const std::array region_strides{1, geometry.count(0), geometry.map_size()};
  for (int model_axis = 0; model_axis < 3; ++model_axis) {
    // A model with layers along y lacks z, which then stands for the box's missing axis.
    const int index = model_axis > layer_axis_ ? 1 : axis_for(model_axis);
    axes_[index] = mesh.axis(model_axis);
    for (int& region : axes_[index].regions) region *= region_strides[model_axis];
    for (int side = 0; side < 2; ++side) view_.open[index][side] = flow.open[2 * model_axis + side];
    measure(index, geometry.radial() && model_axis == 0);
  }
  const int axes = layer_axis_ == 2 && geometry.dimensions() > 1 ? 3 : 2;
  view_.box = Box::of(axes_[0].size(), axes_[1].size(), share_of(device.ranks(), axes_[2].size()), axes);
  std::vector<double> fractions;
  fractions.reserve(geometry.materials.size());
  for (const int material : geometry.materials)
    fractions.push_back(material == kNone ? 0 : flow.fractions[material]);
  fractions_ = Buffer<double>(device, fractions);
  view_.fractions = fractions_.data();
}

void Passage::measure(int index, bool radial) {
  const Axis& axis = axes_[index];
  const auto girth = [&](double radius) { return radial ? 2 * std::numbers::pi * radius : 1; };
  std::vector<AxisCell> cells;
  for (int cell = 0; cell <= axis.size(); ++cell) {
    const double width = cell < axis.size() ? axis.widths[cell] : 0;
    cells.push_back({.width = width,
                     .measure = width * girth(axis.edges[cell] + width / 2),
                     .girth = girth(axis.edges[cell]),
                     .gap = (width + (cell > 0 ? axis.widths[cell - 1] : 0)) / 2,
                     .region = cell < axis.size() ? axis.regions[cell] : 0});
  }
  cells_[index] = Buffer<AxisCell>(device_, cells);
  view_.cells[index] = cells_[index].data();
}

std::array<double, 3> Passage::lengths() const {
  return {axes_[0].edges.back(), axes_[1].edges.back(), axes_[2].edges.back()};
}

}  // namespace isobit::reactor::drift
