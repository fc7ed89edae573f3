#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace isobit::surface {

/// A unit cell's indices, or the difference of two.
using Cell = std::array<int, 3>;
using Vector = std::array<double, 3>;

inline Cell operator+(const Cell& a, const Cell& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Cell operator-(const Cell& a, const Cell& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

/// A site of the lattice: a cell, and one of the unit cell's sites.
struct Place {
  Cell cell{};
  int site = 0;

  Place moved(const Cell& by) const { return {cell + by, site}; }
  friend auto operator<=>(const Place&, const Place&) = default;
};

struct UnitSite {
  int type = 0;
  Vector position{};              ///< in units of the cell's vectors, from 0 to below 1
  std::vector<Place> neighbours;  ///< as seen from cell 0
};

struct Lattice {
  std::string kind;
  int axes = 2;
  std::array<Vector, 3> vectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::vector<UnitSite> sites;
  std::vector<std::string> site_types;
  /// In cells; 1 along the axes that it does not have.
  Cell size{1, 1, 1};
  std::array<bool, 3> periodic{};

  int sites_per_cell() const { return static_cast<int>(sites.size()); }
  std::int64_t cell_count() const { return std::int64_t{size[0]} * size[1] * size[2]; }
  std::int64_t site_count() const { return cell_count() * sites_per_cell(); }
  std::int64_t site_count(int type) const;

  Vector cartesian(const Vector& in_cell_vectors) const;
  Vector in_cell_vectors(const Vector& cartesian) const;
  Vector position(const Place& place) const;
  double distance(const Place& a, const Place& b) const;
  /// The length, area or volume of the unit cell.
  double cell_measure() const;
  /// Positions and distances that differ by less than this are equal, so that 0.333 will do for a third.
  double tolerance() const;

  /// The site at a Cartesian position of the endless lattice, if there is one.
  std::optional<Place> place_at(const Vector& position) const;
  /// The other sites of the endless lattice within `radius` of a site of cell 0.
  std::vector<Place> places_near(int site, double radius) const;
  /// The `number`-th shortest distance between sites, from 1.
  double shell_distance(int number) const;
  /// Makes neighbours of all sites within `radius` of each other.
  void bond_within(double radius);
  /// The cell that a cell of the endless lattice stands for; none beyond a closed edge.
  std::optional<Cell> wrapped(Cell cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] >= 0 && cell[axis] < size[axis]) continue;
      if (!periodic[axis]) return std::nullopt;
      cell[axis] = (cell[axis] % size[axis] + size[axis]) % size[axis];
    }
    return cell;
  }
  /// Whether two places are the same, if only around a periodic axis.
  bool is_one_site(const Place& a, const Place& b) const;
};

inline constexpr std::array kStandardLattices{"chain", "square", "triangular", "honeycomb", "cubic"};

/// One of kStandardLattices, with bonds of length 1.
Lattice standard_lattice(const std::string& kind);

double length(const Vector& vector);
double dot(const Vector& a, const Vector& b);
inline Vector operator+(const Vector& a, const Vector& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vector operator-(const Vector& a, const Vector& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
/// a x b . c
double triple_product(const Vector& a, const Vector& b, const Vector& c);

}  // namespace isobit::surface
