#include "isobit/surface/model/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::surface {
namespace {

// A rotation or a mirror, as the images of the cell's vectors.
using Turn = std::array<Vector, 3>;

Vector turned(const Turn& turn, const Vector& in_cell_vectors) {
  return Lattice{.vectors = turn}.cartesian(in_cell_vectors);
}

bool keeps_angles(const Lattice& lattice, const Turn& turn, int axis) {
  for (int other = 0; other < axis; ++other) {
    const double side = length(lattice.vectors[axis] - lattice.vectors[other]);
    if (std::fabs(length(turn[axis] - turn[other]) - side) > lattice.tolerance()) return false;
  }
  return true;
}

// Whether the turn, with site 0 carried to `origin`, puts the sites of the nearest cells on sites.
bool keeps_sites(const Lattice& lattice, const Turn& turn, const Vector& origin) {
  for (const UnitSite& site : lattice.sites) {
    const Vector image = origin + turned(turn, site.position - lattice.sites[0].position);
    if (!lattice.place_at(image)) return false;
    for (int axis = 0; axis < lattice.axes; ++axis) {
      if (!lattice.place_at(image + turn[axis]) || !lattice.place_at(image - turn[axis])) return false;
    }
  }
  return true;
}

void complete_turns(const Lattice& lattice, int site, Turn turn, int axis, std::vector<Turn>& turns) {
  const Vector origin = lattice.position({{}, site});
  if (axis == lattice.axes) {
    const auto same = [&](const Turn& known) {
      return length(known[0] - turn[0]) + length(known[1] - turn[1]) + length(known[2] - turn[2]) <
             3 * lattice.tolerance();
    };
    if (std::ranges::none_of(turns, same) && keeps_sites(lattice, turn, origin)) turns.push_back(turn);
    return;
  }
  const double side = length(lattice.vectors[axis]);
  const double shortest = side - lattice.tolerance();
  for (const Place& place : lattice.places_near(site, side)) {
    turn[axis] = lattice.position(place) - origin;
    if (length(turn[axis]) > shortest && keeps_angles(lattice, turn, axis)) {
      complete_turns(lattice, site, turn, axis + 1, turns);
    }
  }
}

// The point group of the sites' positions. It does not depend on the choice of the unit cell.
std::vector<Turn> turns_of(const Lattice& lattice) {
  std::vector<Turn> turns{lattice.vectors};
  for (int site = 0; site < lattice.sites_per_cell(); ++site) {
    complete_turns(lattice, site, lattice.vectors, 0, turns);
  }
  return turns;
}

bool is_right_handed(const Turn& turn) { return triple_product(turn[0], turn[1], turn[2]) > 0; }

bool suits(const Lattice& lattice, int type, const Place& place) {
  return type == kAnyType || type == lattice.sites[place.site].type;
}

std::vector<Place> turned_places(const Shape& shape, const Lattice& lattice, int site, const Turn& turn) {
  std::vector<Place> places;
  for (const Vector& offset : shape.offsets) {
    const auto place =
        lattice.place_at(lattice.position({{}, site}) + turned(turn, offset - shape.offsets[0]));
    if (!place || !suits(lattice, shape.types[places.size()], *place)) return {};
    places.push_back(*place);
  }
  return places;
}

// What a layout costs its visitor, for each site, in steps of the search.
constexpr int kVisitSteps = 10;

// A depth-first search along the lattice's bonds.
class BondSearch {
 public:
  BondSearch(const Lattice& lattice, const Shape& shape, const ShapeFitter::Visit& visit,
             std::int64_t& steps_left)
      : lattice_(lattice),
        shape_(shape),
        visit_(visit),
        steps_left_(steps_left),
        order_(bonded_order(shape)),
        earlier_(order_.size()),
        angles_(order_.size()),
        places_(order_.size()) {
    const auto depth = [&](int site) {
      return site == Angle::kXAxis ? 0 : std::ranges::find(order_, site) - order_.begin();
    };
    for (const auto& [a, b] : shape.bonds)
      earlier_[std::max(depth(a), depth(b))].push_back(depth(a) < depth(b) ? a : b);
    for (const Angle& angle : shape.angles)
      angles_[std::max({depth(angle.sites[0]), depth(angle.sites[1]), depth(angle.sites[2])})].push_back(
          angle);
  }

  void start_at(int site) {
    try_place(0, {{}, site}, shape_.symmetry == Symmetry::kAll ? kPlain | kMirrored : kPlain);
  }

 private:
  static constexpr unsigned kPlain = 1;
  static constexpr unsigned kMirrored = 2;

  // Which of the pattern and its mirror image have this angle. Only a plane has a sense of rotation.
  unsigned images_with(const Angle& angle) const {
    constexpr double kTolerance = 1;
    const Vector corner = lattice_.position(places_[angle.sites[1]]);
    const bool from_axis = angle.sites[0] == Angle::kXAxis;
    const Vector from = from_axis ? Vector{1, 0, 0} : lattice_.position(places_[angle.sites[0]]) - corner;
    const Vector to = lattice_.position(places_[angle.sites[2]]) - corner;
    const Vector normal{triple_product(from, to, {1, 0, 0}), triple_product(from, to, {0, 1, 0}),
                        triple_product(from, to, {0, 0, 1})};
    const double degrees = isobit::atan2(lattice_.axes == 3 ? length(normal) : normal[2], dot(from, to)) *
                           180 / std::numbers::pi;
    const auto is = [&](double wanted) {
      return std::fabs(std::remainder(degrees - wanted, 360)) < kTolerance;
    };
    if (from_axis) return is(angle.degrees) ? kPlain | kMirrored : 0;
    if (lattice_.axes == 3) return is(angle.degrees) || is(-angle.degrees) ? kPlain | kMirrored : 0;
    return (is(angle.degrees) ? kPlain : 0) | (is(-angle.degrees) ? kMirrored : 0);
  }

  bool are_neighbours(const Place& a, const Place& b) {
    const std::vector<Place>& neighbours = lattice_.sites[a.site].neighbours;
    steps_left_ -= std::ssize(neighbours) / 16;
    return std::ranges::find(neighbours, b.moved(Cell{} - a.cell)) != neighbours.end();
  }

  void try_place(std::size_t depth, const Place& place, unsigned images) {
    if (--steps_left_ < 0 || !suits(lattice_, shape_.types[order_[depth]], place)) return;
    for (std::size_t other = 0; other < depth; ++other) {
      if (places_[order_[other]] == place) return;
    }
    for (std::size_t bond = 1; bond < earlier_[depth].size(); ++bond) {
      if (!are_neighbours(places_[earlier_[depth][bond]], place)) return;
    }
    places_[order_[depth]] = place;
    for (const Angle& angle : angles_[depth]) {
      steps_left_ -= 2;
      images &= images_with(angle);
      if (images == 0) return;
    }
    if (depth + 1 == order_.size()) {
      steps_left_ -= kVisitSteps * std::ssize(places_);
      visit_(places_);
      return;
    }
    const Place from = places_[earlier_[depth + 1][0]];
    for (const Place& next : lattice_.sites[from.site].neighbours)
      try_place(depth + 1, next.moved(from.cell), images);
  }

  const Lattice& lattice_;
  const Shape& shape_;
  const ShapeFitter::Visit& visit_;
  std::int64_t& steps_left_;
  std::vector<int> order_;
  /// By depth: the sites already placed that it is bonded to, and the angles that it completes.
  std::vector<std::vector<int>> earlier_;
  std::vector<std::vector<Angle>> angles_;
  std::vector<Place> places_;
};

}  // namespace

std::vector<int> bonded_order(const Shape& shape) {
  std::vector<int> order{0};
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const auto& [a, b] : shape.bonds) {
      const int other = a + b - order[next];
      if ((a == order[next] || b == order[next]) && std::ranges::count(order, other) == 0)
        order.push_back(other);
    }
  }
  return order;
}

bool ShapeFitter::for_each_layout(const Shape& shape, const Visit& visit) {
  const Lattice& lattice = *lattice_;
  if (!shape.places.empty()) {
    visit(shape.places);
  } else if (shape.offsets.empty()) {
    BondSearch search(lattice, shape, visit, steps_left_);
    for (int site = 0; site < lattice.sites_per_cell(); ++site) search.start_at(site);
  } else {
    if (turns_.empty()) turns_ = turns_of(lattice);
    const std::size_t turns = shape.symmetry == Symmetry::kNone ? 1 : turns_.size();
    for (int site = 0; site < lattice.sites_per_cell() && steps_left_ >= 0; ++site) {
      for (std::size_t turn = 0; turn < turns; ++turn) {
        if (shape.symmetry == Symmetry::kRotations &&
            is_right_handed(turns_[turn]) != is_right_handed(lattice.vectors))
          continue;
        steps_left_ -= (kVisitSteps + lattice.sites_per_cell() / 4) * std::ssize(shape.offsets);
        const std::vector<Place> places = turned_places(shape, lattice, site, turns_[turn]);
        if (!places.empty()) visit(places);
      }
    }
  }
  return steps_left_ >= 0;
}

}  // namespace isobit::surface
