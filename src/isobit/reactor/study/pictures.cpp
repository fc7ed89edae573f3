#include "isobit/reactor/study/pictures.hpp"

#include <algorithm>
#include <limits>

#include "isobit/compute/extent.hpp"

namespace isobit::reactor {
namespace {

constexpr double kBlank = std::numeric_limits<double>::quiet_NaN();
constexpr int kMostRows = 1024;

// Along a hexagonal map's axes, the first hexagon has its centre at 0.
std::vector<double> region_edges(const Geometry& geometry, int axis) {
  std::vector<double> edges{geometry.hexagonal() ? -geometry.pitch / 2 : 0};
  for (const double width : geometry.widths[axis]) edges.push_back(edges.back() + width);
  return edges;
}

// Draws a value for each triangle, by sampling the box round them.
void draw_triangles(const Mesh& mesh, const std::string& name, const std::vector<double>& values,
                    Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  const int cuts = static_cast<int>(mesh.division().cuts);
  std::array low = triangle_centre(geometry, cuts, mesh.plane().sites[0]);
  std::array high = low;
  for (const Site& site : mesh.plane().sites) {
    const std::array centre = triangle_centre(geometry, cuts, site);
    low = {std::min(low[0], centre[0]), std::min(low[1], centre[1])};
    high = {std::max(high[0], centre[0]), std::max(high[1], centre[1])};
  }
  const double margin = geometry.pitch / (2 * cuts);
  const double step = (std::max(high[0] - low[0], high[1] - low[1]) + 2 * margin) / 511;
  std::array<std::vector<double>, 2> edges;
  for (int axis = 0; axis < 2; ++axis) {
    const int count = static_cast<int>((high[axis] - low[axis] + 2 * margin) / step) + 1;
    for (int edge = 0; edge <= count; ++edge) edges[axis].push_back(low[axis] - margin + edge * step);
  }
  const TriangleFinder finder(geometry, cuts, mesh.plane());
  std::vector<double> pixels;
  pixels.reserve(edges[0].size() * edges[1].size());
  for (std::size_t row = 1; row < edges[1].size(); ++row) {
    for (std::size_t column = 1; column < edges[0].size(); ++column) {
      const int cell = finder.at(edges[0][column] - step / 2, edges[1][row] - step / 2);
      pixels.push_back(cell == kNone ? kBlank : values[cell]);
    }
  }
  recorder.picture(name, {edges[0], edges[1], pixels});
}

}  // namespace

PowerPicture::PowerPicture(const Mesh& mesh, std::size_t layer_size)
    : mesh_(mesh),
      per_row_(pieces(mesh.layers().size(), mesh.layer_axis() == 1 ? kMostRows : 1)),
      heat_(layer_size * pieces(mesh.layers().size(), per_row_)),
      height_(heat_.size()) {}

void PowerPicture::add(int layer, std::span<const double> densities) {
  const std::size_t first = layer / per_row_ * densities.size();
  for (std::size_t place = 0; place < densities.size(); ++place) {
    heat_[first + place] += densities[place] * mesh_.layers().widths[layer];
    if (densities[place] > 0) height_[first + place] += mesh_.layers().widths[layer];
  }
}

void PowerPicture::draw(Recorder& recorder) {
  for (std::size_t place = 0; place < heat_.size(); ++place)
    heat_[place] = height_[place] > 0 ? heat_[place] / height_[place] : kBlank;
  if (mesh_.model().geometry.hexagonal()) return draw_triangles(mesh_, "power_density", heat_, recorder);
  const Axis& y = mesh_.axis(1);
  std::vector<double> edges;
  for (int edge = 0; edge < y.size(); edge += mesh_.layer_axis() == 1 ? per_row_ : 1)
    edges.push_back(y.edges[edge]);
  edges.push_back(y.edges.back());
  recorder.picture("power_density", {mesh_.axis(0).edges, edges, heat_});
}

void record_map(const Mesh& mesh, const std::vector<double>& powers, Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  recorder.array({"region_power",
                  {{"region_j", geometry.count(1)}, {"region_i", geometry.count(0)}},
                  "1",
                  "over the whole height, from the lowest y; the mean over the fuel is 1"},
                 powers);
  const std::array edges{region_edges(geometry, 0), region_edges(geometry, 1)};
  recorder.coordinate("region_i_edge", edges[0], "cm");
  recorder.coordinate("region_j_edge", edges[1], "cm");
  std::vector<double> shown = powers;
  std::ranges::replace(shown, 0.0, kBlank);
  if (geometry.hexagonal()) {
    std::vector<double> values(mesh.plane().size());
    for (int cell = 0; cell < mesh.plane().size(); ++cell) values[cell] = shown[mesh.region(cell, 0)];
    return draw_triangles(mesh, "region_power", values, recorder);
  }
  recorder.picture("region_power", {edges[0], edges[1], shown});
}

}  // namespace isobit::reactor
