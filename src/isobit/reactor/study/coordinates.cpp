#include "isobit/reactor/study/coordinates.hpp"

#include <numbers>
#include <numeric>

namespace isobit::reactor {
namespace {

void record_corners(const Mesh& mesh, Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  const int cuts = static_cast<int>(mesh.division().cuts);
  std::vector<double> corners;
  corners.reserve(6 * mesh.plane().sites.size());
  for (const Site& site : mesh.plane().sites) {
    const auto [x, y] = triangle_centre(geometry, cuts, site);
    const double step = (site.half == 0 ? geometry.pitch : -geometry.pitch) / (6 * cuts);
    const double rise = std::numbers::sqrt3 * step;
    corners.insert(corners.end(), {x - 2 * step, y, x + step, y - rise, x + step, y + rise});
  }
  recorder.array({"triangle_corners",
                  {{"triangle", mesh.plane().size()}, {"corner", 3}, {"xy", 2}},
                  "cm",
                  "corners of each triangle, anticlockwise"},
                 corners);
}

}  // namespace

void record_coordinates(const Mesh& mesh, Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  std::vector<std::int32_t> groups(mesh.model().groups);
  std::iota(groups.begin(), groups.end(), 1);
  recorder.coordinate("group", groups);
  for (int index = geometry.hexagonal() ? 2 : 0; index < geometry.dimensions(); ++index) {
    const Axis& axis = mesh.axis(index);
    std::vector<double> centres(axis.size());
    for (int cell = 0; cell < axis.size(); ++cell)
      centres[cell] = (axis.edges[cell] + axis.edges[cell + 1]) / 2;
    recorder.coordinate(geometry.axis_name(index), centres, "cm");
    recorder.coordinate(geometry.axis_name(index) + "_edge", axis.edges, "cm");
  }
  for (int axis = 0; axis < 2 && geometry.hexagonal(); ++axis) {
    std::vector<double> centres;
    for (const Site& site : mesh.plane().sites) {
      centres.push_back(triangle_centre(geometry, static_cast<int>(mesh.division().cuts), site)[axis]);
    }
    recorder.array(
        {axis == 0 ? "x" : "y", {{"triangle", mesh.plane().size()}}, "cm", "centre of each triangle"},
        centres);
  }
  if (geometry.hexagonal()) record_corners(mesh, recorder);
}

void record_families(const Model& model, Recorder& recorder) {
  std::vector<std::int32_t> families(model.decay.size());
  std::iota(families.begin(), families.end(), 1);
  recorder.coordinate("family", families);
}

}  // namespace isobit::reactor
