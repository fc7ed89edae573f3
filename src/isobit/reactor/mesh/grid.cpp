#include "isobit/reactor/mesh/grid.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace isobit::reactor {
namespace {

constexpr double kNoPair = std::numeric_limits<double>::infinity();

bool differ_like_a_void(const Model& model, int a, int b) {
  if (a == kNone || b == kNone || a == b) return false;
  for (int g = 0; g < model.groups; ++g) {
    const auto [low, high] = std::minmax(model.materials[a].diffusion[g], model.materials[b].diffusion[g]);
    if (high > 25 * low) return true;
  }
  return false;
}

std::vector<bool> walls_along(const Mesh& mesh, int axis) {
  const Geometry& geometry = mesh.model().geometry;
  const int stride = std::array{1, geometry.count(0), geometry.map_size()}[axis];
  std::vector<bool> before_region(geometry.count(axis));
  for (int region = 0; region < std::ssize(geometry.materials); ++region) {
    const int place = region / stride % geometry.count(axis);
    if (place > 0 &&
        differ_like_a_void(mesh.model(), geometry.materials[region], geometry.materials[region - stride])) {
      before_region[place] = true;
    }
  }
  const std::vector<int>& regions = mesh.axis(axis).regions;
  std::vector<bool> walls(regions.size());
  for (std::size_t cell = 1; cell < regions.size(); ++cell)
    walls[cell] = regions[cell] != regions[cell - 1] && before_region[regions[cell]];
  return walls;
}

double narrowest_pair(const Grid& grid, bool heeds_walls) {
  double narrowest = grid.triangle_width > 0 && grid.plane.size() > 2 ? 2 * grid.triangle_width : kNoPair;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& widths = grid.widths[axis];
    for (std::size_t i = 1; i < widths.size(); ++i) {
      if (!heeds_walls || !grid.walls[axis][i]) narrowest = std::min(narrowest, widths[i - 1] + widths[i]);
    }
  }
  return narrowest;
}

std::vector<int> pair_up(const Grid& fine, int axis, double widest, bool heeds_walls, Grid& coarse) {
  std::vector<double>& joined = coarse.widths[axis];
  std::vector<int> parents;
  bool open = false;
  for (const double width : fine.widths[axis]) {
    const bool wall = heeds_walls && fine.walls[axis][parents.size()];
    open = !open || wall || joined.back() + width > widest;
    if (open) {
      joined.push_back(0);
      coarse.walls[axis].push_back(wall);
    }
    joined.back() += width;
    parents.push_back(static_cast<int>(joined.size()) - 1);
  }
  if (parents.empty()) parents.push_back(0);
  return parents;
}

// Gives each coarse cell one side for each coarse cell that it touches. Returns false if it has too few.
bool link_parents(const Plane& fine, const std::vector<int>& parents, Plane& coarse) {
  coarse.links.assign(coarse.sites.size() * coarse.sides, {});
  const auto sides_of = [&](std::size_t cell) {
    return std::span(coarse.links).subspan(cell * coarse.sides, coarse.sides);
  };
  for (int cell = 0; cell < fine.size(); ++cell) {
    const std::span own = sides_of(parents[cell]);
    for (int side = 0; side < fine.sides; ++side) {
      const Link& link = fine.link(cell, side);
      if (link.cell == kNone || parents[link.cell] == parents[cell]) continue;
      const int other = parents[link.cell];
      auto place = own.begin();
      while (place != own.end() && place->cell != kNone && place->cell != other) ++place;
      if (place == own.end()) return false;
      if (place->cell == kNone) *place = {other, 0, link.axis};
    }
  }
  for (int cell = 0; cell < coarse.size(); ++cell) {
    for (Link& link : sides_of(cell)) {
      while (link.cell != kNone && coarse.link(link.cell, link.back).cell != cell) ++link.back;
    }
  }
  return true;
}

}  // namespace

Grid Grid::of(const Mesh& mesh) {
  Grid grid{.plane = mesh.plane(), .periodic = mesh.is_periodic()};
  grid.widths[2] = mesh.layers().widths;
  grid.walls[2] = walls_along(mesh, mesh.layer_axis());
  if (mesh.model().geometry.hexagonal()) {
    grid.triangle_width = mesh.model().geometry.pitch / (3 * mesh.division().cuts);
  } else {
    for (int axis = 0; axis < grid.plane.sides / 2; ++axis) {
      grid.widths[axis] = mesh.axis(axis).widths;
      grid.walls[axis] = walls_along(mesh, axis);
    }
  }
  return grid;
}

double Grid::width(int cell, int axis) const {
  if (triangle_width > 0) return triangle_width;
  return widths[axis][axis == 0 ? plane.sites[cell].i : plane.sites[cell].j];
}

bool Grid::has_wall(int cell, const Link& link) const {
  if (triangle_width > 0) return false;
  const auto place = [&](int index) { return link.axis == 0 ? plane.sites[index].i : plane.sites[index].j; };
  const auto [lower, upper] = std::minmax({place(cell), place(link.cell)});
  return upper == lower + 1 && walls[link.axis][upper];
}

bool Grid::is_walled_in() const { return narrowest_pair(*this, true) == kNoPair; }

Coarsening coarsen(const Grid& fine) {
  const bool heeds_walls = !fine.is_walled_in();
  const double widest = 1.55 * narrowest_pair(fine, heeds_walls);
  Coarsening result;
  Grid& coarse = result.grid;
  coarse.periodic = fine.periodic;
  const std::vector<int> columns = pair_up(fine, 0, widest, heeds_walls, coarse);
  const std::vector<int> rows = pair_up(fine, 1, widest, heeds_walls, coarse);
  result.layer_parents = pair_up(fine, 2, widest, heeds_walls, coarse);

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
  result.cell_parents.reserve(sites.size());
  for (const Site& site : sites) result.cell_parents.push_back(index.find(site));
  while (!link_parents(fine.plane, result.cell_parents, coarse.plane)) ++coarse.plane.sides;
  const std::vector<int> places = sort_by_colour(coarse.plane, triangles);
  for (int& parent : result.cell_parents) parent = places[parent];
  return result;
}

}  // namespace isobit::reactor
