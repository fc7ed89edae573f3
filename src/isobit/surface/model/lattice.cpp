#include "isobit/surface/model/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::surface {
namespace {

// About the distance between sites.
double spacing(const Lattice& lattice) {
  return isobit::pow(lattice.cell_measure() / lattice.sites_per_cell(), 1.0 / lattice.axes);
}

}  // namespace

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

double length(const Vector& vector) { return std::sqrt(dot(vector, vector)); }

double triple_product(const Vector& a, const Vector& b, const Vector& c) {
  return dot({a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}, c);
}

std::int64_t Lattice::site_count(int type) const {
  return cell_count() * std::ranges::count(sites, type, &UnitSite::type);
}

Vector Lattice::cartesian(const Vector& in_cell_vectors) const {
  Vector sum{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int part = 0; part < 3; ++part) sum[part] += in_cell_vectors[axis] * vectors[axis][part];
  }
  return sum;
}

Vector Lattice::in_cell_vectors(const Vector& cartesian) const {
  const auto& [a, b, c] = vectors;
  const double volume = triple_product(a, b, c);
  return {triple_product(cartesian, b, c) / volume, triple_product(a, cartesian, c) / volume,
          triple_product(a, b, cartesian) / volume};
}

Vector Lattice::position(const Place& place) const {
  const Vector& inside = sites[place.site].position;
  return cartesian({inside[0] + place.cell[0], inside[1] + place.cell[1], inside[2] + place.cell[2]});
}

double Lattice::distance(const Place& a, const Place& b) const { return length(position(a) - position(b)); }

double Lattice::cell_measure() const { return std::fabs(triple_product(vectors[0], vectors[1], vectors[2])); }

double Lattice::tolerance() const { return 0.005 * spacing(*this); }

std::optional<Place> Lattice::place_at(const Vector& position) const {
  const Vector along = in_cell_vectors(position);
  const double near = tolerance();
  for (int site = 0; site < sites_per_cell(); ++site) {
    Place place{{}, site};
    for (int axis = 0; axis < axes; ++axis) {
      place.cell[axis] = static_cast<int>(std::floor(along[axis] - sites[site].position[axis] + 0.5));
    }
    if (length(this->position(place) - position) < near) return place;
  }
  return std::nullopt;
}

std::vector<Place> Lattice::places_near(int site, double radius) const {
  radius += tolerance();
  const Vector x = in_cell_vectors({radius, 0, 0});
  const Vector y = in_cell_vectors({0, radius, 0});
  const Vector z = in_cell_vectors({0, 0, radius});
  Cell most{};
  for (int axis = 0; axis < axes; ++axis)
    most[axis] = static_cast<int>(length({x[axis], y[axis], z[axis]})) + 1;
  std::vector<Place> near;
  const Place centre{{}, site};
  for (int k = -most[2]; k <= most[2]; ++k) {
    for (int j = -most[1]; j <= most[1]; ++j) {
      for (int i = -most[0]; i <= most[0]; ++i) {
        for (int other = 0; other < sites_per_cell(); ++other) {
          const Place place{{i, j, k}, other};
          if (place != centre && distance(place, centre) < radius) near.push_back(place);
        }
      }
    }
  }
  return near;
}

double Lattice::shell_distance(int number) const {
  const double near = tolerance();
  for (double radius = spacing(*this);; radius *= 1.5) {
    std::vector<double> distances;
    for (int site = 0; site < sites_per_cell(); ++site) {
      for (const Place& place : places_near(site, radius)) distances.push_back(distance(place, {{}, site}));
    }
    std::ranges::sort(distances);
    double shell = 0;
    int count = 0;
    for (const double next : distances) {
      if (next < shell + near) continue;
      shell = next;
      if (++count == number) return shell;
    }
  }
}

void Lattice::bond_within(double radius) {
  for (int site = 0; site < sites_per_cell(); ++site) sites[site].neighbours = places_near(site, radius);
}

bool Lattice::is_one_site(const Place& a, const Place& b) const {
  for (int axis = 0; axis < 3; ++axis) {
    const int gap = a.cell[axis] - b.cell[axis];
    if ((periodic[axis] ? gap % size[axis] : gap) != 0) return false;
  }
  return a.site == b.site;
}

Lattice standard_lattice(const std::string& kind) {
  Lattice lattice{.kind = kind, .sites = {UnitSite{}}, .site_types = {"site"}};
  const double root3 = std::sqrt(3.0);
  if (kind == "chain") lattice.axes = 1;
  if (kind == "cubic") lattice.axes = 3;
  if (kind == "triangular") lattice.vectors[1] = {0.5, root3 / 2, 0};
  if (kind == "honeycomb") {
    lattice.vectors[0] = {root3, 0, 0};
    lattice.vectors[1] = {root3 / 2, 1.5, 0};
    lattice.sites.push_back({.position = {1.0 / 3, 1.0 / 3, 0}});
  }
  lattice.bond_within(1);
  return lattice;
}

}  // namespace isobit::surface
