#include "isobit/reactor/mesh/lattice.hpp"

namespace isobit::reactor {
namespace {

using Kind = Boundary::Kind;

class Rectangles {
 public:
  Rectangles(const Model& model, const std::array<int, 2>& size, const std::vector<Site>& sites)
      : model_(model), size_(size), index_(sites) {}

  Link link(const Site& site, int side) const {
    const int axis = side / 2;
    std::array place{site.i, site.j};
    place[axis] += side % 2 == 0 ? -1 : 1;
    int back = side ^ 1;
    if (place[axis] < 0 || place[axis] == size_[axis]) {
      if (model_.is_joined(side, Kind::kLeaking)) return link_to(kNone, 0, axis, side);
      back = joined_side(side);
      place = across(side, back, place[1 - axis]);
    }
    return link_to(index_.find({place[0], place[1]}), back, axis, kFaces + side);
  }

 private:
  static Link link_to(int cell, int back, int axis, int boundary) {
    return {cell, static_cast<std::uint8_t>(back), static_cast<std::uint8_t>(axis),
            static_cast<std::uint8_t>(boundary)};
  }

  // A quarter turn joins two sides at a corner; a half turn joins one side to itself.
  int joined_side(int side) const {
    if (model_.is_joined(side, Kind::kPeriodic)) return side ^ 1;
    for (const int other : {side ^ 2, side ^ 3}) {
      if (model_.is_joined(other, Kind::kRotational)) return other;
    }
    return side;
  }

  // The cell on side `back` that touches the one at `along` on `side`.
  std::array<int, 2> across(int side, int back, int along) const {
    const int axis = back / 2;
    const bool reversed = back == side || (axis != side / 2 && side % 2 != back % 2);
    std::array<int, 2> place{};
    place[axis] = back % 2 == 0 ? 0 : size_[axis] - 1;
    place[1 - axis] = reversed ? size_[1 - axis] - 1 - along : along;
    return place;
  }

  const Model& model_;
  std::array<int, 2> size_;
  SiteIndex index_;
};

}  // namespace

Lattice rectangular_lattice(const Model& model, const Axis& x, const Axis* y, const std::vector<bool>& used) {
  const std::array size{x.size(), y != nullptr ? y->size() : 1};
  const auto region_at = [&](const Site& site) {
    return x.regions[site.i] + (y != nullptr ? y->regions[site.j] * model.geometry.count(0) : 0);
  };
  Lattice lattice{.plane = {.sides = y != nullptr ? 4 : 2}};
  Plane& plane = lattice.plane;
  for (int j = 0; j < size[1]; ++j) {
    for (int i = 0; i < size[0]; ++i) {
      if (used[region_at({i, j})]) plane.sites.push_back({i, j});
    }
  }
  const Rectangles rectangles(model, size, plane.sites);
  plane.links.reserve(plane.sites.size() * plane.sides);
  for (const Site& site : plane.sites) {
    for (int side = 0; side < plane.sides; ++side) plane.links.push_back(rectangles.link(site, side));
  }
  sort_by_colour(plane, false);
  for (const Site& site : plane.sites) lattice.regions.push_back(region_at(site));
  return lattice;
}

}  // namespace isobit::reactor
