#include "isobit/reactor/solve/flux.hpp"

#include <algorithm>

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/solve/field_kernels.hpp"

namespace isobit::reactor {
namespace {

// For each cell of `to`, the cell of `from` at the same share of the same region.
std::vector<int> nearest_cells(const Axis& from, const Axis& to) {
  const auto extent = [](const Axis& axis, int region) {
    const auto range = std::ranges::equal_range(axis.regions, region);
    return std::pair{range.begin() - axis.regions.begin(), range.end() - axis.regions.begin()};
  };
  std::vector<int> cells;
  for (int cell = 0; cell < to.size(); ++cell) {
    const auto [first, last] = extent(to, to.regions[cell]);
    const auto [from_first, from_last] = extent(from, to.regions[cell]);
    const double share =
        (to.edges[cell] + to.widths[cell] / 2 - to.edges[first]) / (to.edges[last] - to.edges[first]);
    const double place = from.edges[from_first] + share * (from.edges[from_last] - from.edges[from_first]);
    const auto edges = from.edges.begin();
    cells.push_back(
        static_cast<int>(std::upper_bound(edges + from_first + 1, edges + from_last, place) - edges) - 1);
  }
  return cells;
}

std::vector<int> nearest_in_plane(const Mesh& from, const Mesh& to) {
  const Geometry& geometry = to.model().geometry;
  std::vector<int> cells;
  cells.reserve(to.plane().size());
  if (geometry.hexagonal()) {
    const TriangleFinder finder(geometry, static_cast<int>(from.division().cuts), from.plane());
    for (const Site& site : to.plane().sites) {
      const auto [x, y] = triangle_centre(geometry, static_cast<int>(to.division().cuts), site);
      cells.push_back(finder.at(x, y));
    }
    return cells;
  }
  const SiteIndex index(from.plane().sites);
  const std::vector<int> columns = nearest_cells(from.axis(0), to.axis(0));
  const std::vector<int> rows = nearest_cells(from.axis(1), to.axis(1));
  for (const Site& site : to.plane().sites)
    cells.push_back(index.find({columns[site.i], to.plane().sides == 4 ? rows[site.j] : 0}));
  return cells;
}

}  // namespace

void carry_over(const Device& device, const Mesh& from_mesh, const Field<double>& from, const Mesh& to_mesh,
                Field<double>& to) {
  const std::vector<int> nearest = nearest_cells(from_mesh.layers(), to_mesh.layers());
  const Slab& slab = to.slab();
  std::vector<int> sources(nearest.begin() + slab.first, nearest.begin() + slab.first + slab.count);
  Buffer<double> fetched;
  if (device.ranks().count() > 1) {
    const int first = sources.empty() ? 0 : sources.front();
    const int count = sources.empty() ? 0 : sources.back() + 1 - first;
    fetched = Buffer<double>(device, count * from.layer_size());
    LayerMoves(device.ranks(), from.slab(), first, count, false)
        .run(device, from.data(), fetched.data(), from.layer_size() * sizeof(double));
    for (int& source : sources) source -= first;
  }
  const Buffer<int> cells(device, nearest_in_plane(from_mesh, to_mesh));
  const Buffer<int> layers(device, sources);
  const int per_cell = static_cast<int>(to.layer_size() / to_mesh.plane().size());
  launch(device, {to_mesh.plane().size(), slab.count},
         CarryOver{fetched.size() > 0 ? fetched.data() : from.data(), to.data(), from.layer_size(),
                   to.layer_size(), per_cell, cells.data(), layers.data()});
  to.exchange_halos(to_mesh.is_periodic());
  device.synchronize();
}

}  // namespace isobit::reactor
