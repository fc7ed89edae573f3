#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "isobit/reactor/mesh/lattice.hpp"

// Points are counted in thirds of a triangle's side along u, at -30 degrees, and v, at +30 degrees, from the
// centre of hexagon (0, 0). Hexagon (i, j) is then at 3 * cuts * (i - j, i + 2 j), and the halves of rhombus
// (a, b) at (3 a + 1, 3 b + 1) and (3 a + 2, 3 b + 2).
namespace isobit::reactor {
namespace {

struct Point {
  int u;
  int v;
};

using Hexagon = std::array<int, 2>;

// The triangle across a side, if no boundary lies between. It touches with the side of the same number.
Site adjoining(const Site& site, int side) {
  const int step = 2 * site.half - 1;
  return {site.i + (side == 1 ? step : 0), site.j + (side == 2 ? step : 0), 1 - site.half};
}

int floor_divide(int value, int divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

// The shift that makes every site's indices positive.
Point origin_of(const Geometry& geometry, int cuts) { return {-3 * cuts * geometry.count(1), -3 * cuts}; }

Point point_at(const Point& origin, const Site& site) {
  return {origin.u + 3 * site.i + 1 + site.half, origin.v + 3 * site.j + 1 + site.half};
}

class Triangles {
 public:
  Triangles(const Model& model, int cuts)
      : model_(model), unit_(3 * cuts), origin_(origin_of(model.geometry, cuts)) {}

  // The region of a triangle that belongs to the problem, or kNone.
  int region_at(const Site& site) {
    const Point point = point_at(origin_, site);
    if (!holds(latest_, point)) latest_ = hexagon_at(point);
    const auto [i, j] = latest_;
    if (i < 0 || i >= model_.geometry.count(0) || j < 0 || j >= model_.geometry.count(1)) return kNone;
    return is_sector() && !in_sector(point, latest_) ? kNone : j * model_.geometry.count(0) + i;
  }

  // The triangle across a side, brought back through any joined boundary, and its side that touches.
  std::pair<Site, int> neighbour(const Site& site, int side) const {
    const Point centre = point_at(origin_, site);
    Point step = step_of(site.half, side);
    Point point{centre.u + step.u, centre.v + step.v};
    const auto [i, j] = hexagon_at(point);
    const int wrap_i = wrap(0, i);
    const int wrap_j = wrap(1, j);
    point = {point.u - unit_ * (wrap_i - wrap_j), point.v - unit_ * (wrap_i + 2 * wrap_j)};
    while (is_sector() && !in_sector(point, hexagon_at(point))) {
      point = turned(point);
      step = turned(step);
    }
    const Point shifted{point.u - origin_.u, point.v - origin_.v};
    const int a = floor_divide(shifted.u, 3);
    const Site other{a, floor_divide(shifted.v, 3), shifted.u - 3 * a - 1};
    int back = 0;
    while (step_of(other.half, back).u != -step.u || step_of(other.half, back).v != -step.v) ++back;
    return {other, back};
  }

 private:
  static Point turned(const Point& point) { return {-point.v, point.u + point.v}; }
  static Point step_of(int half, int side) {
    const Point step = std::array<Point, 3>{{{1, 1}, {-2, 1}, {1, -2}}}[side];
    return half == 0 ? step : Point{-step.u, -step.v};
  }

  bool is_sector() const { return model_.is_joined(0, Boundary::Kind::kRotational); }

  // A sector is whole hexagons with i > 0 and j >= 0, and a sixth of the central one.
  static bool in_sector(const Point& point, const Hexagon& hexagon) {
    const auto [i, j] = hexagon;
    return i == 0 && j == 0 ? point.u > 0 && point.v > 0 : i > 0 && j >= 0;
  }

  int wrap(int axis, int index) const {
    const int count = model_.geometry.count(axis);
    return model_.is_joined(2 * axis, Boundary::Kind::kPeriodic) ? count * floor_divide(index, count) : 0;
  }

  bool holds(const Hexagon& hexagon, const Point& point) const {
    const auto [i, j] = hexagon;
    const int u = point.u - unit_ * (i - j);
    const int v = point.v - unit_ * (i + 2 * j);
    return std::max({std::abs(u), std::abs(v), std::abs(u + v)}) < unit_;
  }

  Hexagon hexagon_at(const Point& point) const {
    const int first_i = floor_divide(2 * point.u + point.v, 3 * unit_);
    const int first_j = floor_divide(point.v - point.u, 3 * unit_);
    for (int corner = 0;; ++corner) {
      const Hexagon hexagon{first_i + corner % 2, first_j + corner / 2};
      if (holds(hexagon, point)) return hexagon;
    }
  }

  const Model& model_;
  int unit_;
  Point origin_;
  /// Most triangles lie in the hexagon of the one before.
  Hexagon latest_{};
};

}  // namespace

Lattice triangular_lattice(const Model& model, int cuts, const std::vector<bool>& used) {
  Triangles triangles(model, cuts);
  const int columns = model.geometry.count(0);
  const int rows = model.geometry.count(1);
  Lattice lattice{.plane = {.sides = 3}};
  Plane& plane = lattice.plane;
  std::vector<int> regions;
  for (int j = 0; j < cuts * (columns + 2 * rows); ++j) {
    for (int i = 0; i < 2 * cuts * (columns + rows); ++i) {
      const Site site{i / 2, j, i % 2};
      const int region = triangles.region_at(site);
      if (region == kNone || !used[region]) continue;
      plane.sites.push_back(site);
      regions.push_back(region);
    }
  }
  const SiteIndex index(plane.sites);
  plane.links.reserve(plane.sites.size() * plane.sides);
  for (const Site& site : plane.sites) {
    for (int side = 0; side < plane.sides; ++side) {
      Link link{index.find(adjoining(site, side)), static_cast<std::uint8_t>(side), 0, kFaces};
      if (link.cell == kNone) {
        const auto [other, back] = triangles.neighbour(site, side);
        link.cell = index.find(other);
        link.back = back;
      }
      plane.links.push_back(link);
    }
  }
  const std::vector<int> places = sort_by_colour(plane, true);
  lattice.regions.resize(places.size());
  for (int cell = 0; cell < plane.size(); ++cell) lattice.regions[places[cell]] = regions[cell];
  return lattice;
}

std::array<double, 2> triangle_centre(const Geometry& geometry, int cuts, const Site& site) {
  const Point point = point_at(origin_of(geometry, cuts), site);
  const double scale = geometry.pitch / (6 * cuts);
  return {scale * (point.u + point.v), scale * (point.v - point.u) / std::numbers::sqrt3};
}

TriangleFinder::TriangleFinder(const Geometry& geometry, int cuts, const Plane& plane)
    : index_(plane.sites), scale_(cuts / geometry.pitch) {
  const Point origin = origin_of(geometry, cuts);
  origin_ = {origin.u / 3.0, origin.v / 3.0};
}

int hexagon_image(const Model& model, int region) {
  const int columns = model.geometry.count(0);
  const bool on_edge =
      model.geometry.hexagonal() && model.is_joined(0, Boundary::Kind::kRotational) && region % columns == 0;
  return on_edge ? region / columns : region;
}

}  // namespace isobit::reactor
