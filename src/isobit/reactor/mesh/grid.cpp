#include "isobit/reactor/mesh/grid.hpp"

#include <algorithm>
#include <limits>

namespace isobit::reactor {
namespace {

double widest_pair(const Grid& grid) {
  double narrowest = std::numeric_limits<double>::infinity();
  if (grid.triangle_width > 0 && grid.plane.size() > 2) narrowest = 2 * grid.triangle_width;
  for (const std::vector<double>& widths : grid.widths) {
    for (std::size_t i = 1; i < widths.size(); ++i)
      narrowest = std::min(narrowest, widths[i - 1] + widths[i]);
  }
  return 1.55 * narrowest;
}

std::vector<int> pair_up(const std::vector<double>& widths, double widest, std::vector<double>& joined) {
  std::vector<int> parents;
  bool open = false;
  for (const double width : widths) {
    if (open && joined.back() + width <= widest) {
      joined.back() += width;
      open = false;
    } else {
      joined.push_back(width);
      open = true;
    }
    parents.push_back(static_cast<int>(joined.size()) - 1);
  }
  if (widths.empty()) parents.push_back(0);
  return parents;
}

// Gives each coarse cell one side for each coarse cell that it touches.
void link_parents(const Plane& fine, const std::vector<int>& parents, Plane& coarse) {
  std::vector<std::vector<Link>> links(coarse.size());
  const auto side_to = [&](int cell, int other) {
    return std::ranges::find(links[cell], other, &Link::cell) - links[cell].begin();
  };
  for (int cell = 0; cell < fine.size(); ++cell) {
    std::vector<Link>& own = links[parents[cell]];
    own.reserve(fine.sides);
    for (int side = 0; side < fine.sides; ++side) {
      const Link& link = fine.link(cell, side);
      if (link.cell == kNone || parents[link.cell] == parents[cell]) continue;
      if (side_to(parents[cell], parents[link.cell]) == std::ssize(own))
        own.push_back({parents[link.cell], 0, link.axis});
    }
    coarse.sides = std::max(coarse.sides, static_cast<int>(own.size()));
  }
  coarse.links.resize(links.size() * coarse.sides);
  for (int cell = 0; cell < coarse.size(); ++cell) {
    for (std::size_t side = 0; side < links[cell].size(); ++side) {
      Link& link = coarse.links[static_cast<std::size_t>(cell) * coarse.sides + side] = links[cell][side];
      link.back = side_to(link.cell, cell);
    }
  }
}

}  // namespace

Grid Grid::of(const Mesh& mesh) {
  Grid grid{.plane = mesh.plane(), .periodic = mesh.is_periodic()};
  grid.widths[2] = mesh.layers().widths;
  if (mesh.model().geometry.hexagonal()) {
    grid.triangle_width = mesh.model().geometry.pitch / (3 * mesh.division().cuts);
  } else {
    for (int axis = 0; axis < grid.plane.sides / 2; ++axis) grid.widths[axis] = mesh.axis(axis).widths;
  }
  return grid;
}

double Grid::width(int cell, int axis) const {
  if (triangle_width > 0) return triangle_width;
  return widths[axis][axis == 0 ? plane.sites[cell].i : plane.sites[cell].j];
}

Coarsening coarsen(const Grid& fine) {
  const double widest = widest_pair(fine);
  Coarsening result;
  Grid& coarse = result.grid;
  coarse.periodic = fine.periodic;
  const std::vector<int> columns = pair_up(fine.widths[0], widest, coarse.widths[0]);
  const std::vector<int> rows = pair_up(fine.widths[1], widest, coarse.widths[1]);
  result.layer_parents = pair_up(fine.widths[2], widest, coarse.widths[2]);

  const bool triangles = fine.triangle_width > 0;
  const bool joins_triangles = triangles && 2 * fine.triangle_width <= widest;
  coarse.triangle_width = (joins_triangles ? 2 : 1) * fine.triangle_width;
  std::vector<Site> sites = fine.plane.sites;
  for (Site& site : sites) {
    if (joins_triangles) site = {site.i / 2, site.j / 2, (site.i % 2 + site.j % 2 + site.half) / 2};
    if (!triangles) site = {columns[site.i], rows[site.j]};
  }

  coarse.plane.sites = SiteIndex(sites).distinct_sites();
  const SiteIndex index(coarse.plane.sites);
  for (const Site& site : sites) result.cell_parents.push_back(index.find(site));
  link_parents(fine.plane, result.cell_parents, coarse.plane);
  const std::vector<int> places = sort_by_colour(coarse.plane, triangles);
  for (int& parent : result.cell_parents) parent = places[parent];
  return result;
}

}  // namespace isobit::reactor
