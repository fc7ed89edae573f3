// lattice_input.dat
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "isobit/surface/import/case_tree.hpp"
#include "isobit/surface/import/zacros.hpp"
#include "isobit/surface/reading/equation.hpp"

namespace isobit::surface::zacros {
namespace {

using Point = std::array<double, 2>;
using Shift = std::array<int, 2>;

constexpr int kMostSites = 1'000'000;
constexpr int kMostRepeats = 1'000'000;

struct Site {
  std::string type;
  Point position{};
  Location location;
};

struct Bond {
  int from = 0;
  int to = 0;
  Shift cell{};
  Location location;
};

// Without vectors, it is a graph with Cartesian positions.
struct UnitCell {
  std::vector<Point> vectors;
  Location vectors_location;
  Location size_location;
  std::vector<Site> sites;
  std::vector<Bond> bonds;
};

void read_size(const Line& line, std::size_t word, UnitCell& cell, Deck& deck) {
  line.require_values(word + 1);
  for (int axis = 0; axis < 2; ++axis)
    deck.size[axis] = static_cast<int>(line.integer(word + axis, 1, kMostRepeats));
  cell.size_location = line.location;
}

// Zacros names these by the number of neighbours.
UnitCell default_cell(const Line& line, Deck& deck) {
  UnitCell cell{.vectors_location = line.location};
  read_size(line, 2, cell, deck);
  const double bond = line.number(1);
  const double wide = std::sqrt(3.0) * bond;
  std::vector<Point> positions;
  if (line.keyword() == "rectangular_periodic") {
    cell.vectors = {{bond, 0}, {0, bond}};
    positions = {{0, 0}};
    cell.bonds = {{0, 0, {0, 1}}, {0, 0, {1, 0}}};
  } else if (line.keyword() == "hexagonal_periodic") {
    cell.vectors = {{wide, 0}, {0, bond}};
    positions = {{0, 0}, {0.5, 0.5}};
    cell.bonds = {{0, 1}, {0, 0, {0, 1}}, {1, 1, {0, 1}}, {1, 0, {0, 1}}, {1, 0, {1, 0}}, {1, 0, {1, 1}}};
  } else if (line.keyword() == "triangular_periodic") {
    cell.vectors = {{wide, 0}, {0, 3 * bond}};
    positions = {{0, 0}, {0.5, 1.0 / 6}, {0.5, 0.5}, {0, 2.0 / 3}};
    cell.bonds = {{0, 1}, {1, 2}, {2, 3}, {1, 0, {1, 0}}, {2, 3, {1, 0}}, {3, 0, {0, 1}}};
  } else {
    line.refuse({"rectangular_periodic", "hexagonal_periodic", "triangular_periodic"});
  }
  deck.site_types = {"StTp1"};
  for (const Point& position : positions) cell.sites.push_back({"StTp1", position, line.location});
  return cell;
}

Point read_point(const Line& line) {
  if (line.words.size() != 2) line.fail("two coordinates must come here, and nothing else");
  return {line.number(0), line.number(1)};
}

void read_bonds(File& file, UnitCell& cell) {
  const std::vector<std::string> directions{"self", "north", "northeast", "east", "southeast"};
  constexpr Shift kShifts[] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}, {1, -1}};
  for (Line line; (line = file.next("end_neighboring_structure")).keyword() != "end_neighboring_structure";) {
    const std::vector<int> ends = site_numbers(line.words[0], '-', static_cast<int>(cell.sites.size()));
    const auto direction = std::ranges::find(directions, line.words.size() == 2 ? line.keyword(1) : "");
    if (ends.size() != 2 || direction == directions.end()) {
      line.fail(fmt::format(
          "a bond is two sites from 1 to {}, as in 1-2, and then self, north, northeast, east or southeast",
          cell.sites.size()));
    }
    cell.bonds.push_back({ends[0], ends[1], kShifts[direction - directions.begin()], line.location});
  }
}

void read_structure(File& file, UnitCell& cell, const Deck& deck) {
  const auto count = std::ssize(cell.sites);
  std::set<std::array<int, 2>> listed;
  for (Line line; (line = file.next("end_lattice_structure")).keyword() != "end_lattice_structure";) {
    const auto site = static_cast<int>(line.integer(0, 1, count) - 1);
    if (!cell.sites[site].type.empty()) line.fail("this site is given twice; keep one of its lines");
    cell.sites[site] = {deck.site_type(line, 3), {line.number(1), line.number(2)}, line.location};
    const auto end = static_cast<std::size_t>(5 + line.integer(4, 0, count));
    for (std::size_t word = 5; word < std::max(end, line.words.size()); ++word) {
      if (word >= end && line.number(word) == 0) continue;
      if (word >= end)
        line.fail(fmt::format("the site has more neighbours than the {} that it announces", end - 5));
      cell.bonds.push_back({site, static_cast<int>(line.integer(word, 1, count) - 1), {}, line.location});
      listed.insert({site, cell.bonds.back().to});
    }
  }
  for (const Bond& bond : cell.bonds) {
    if (!listed.contains({bond.to, bond.from}))
      throw InputError(
          bond.location,
          fmt::format("site {} does not have this one among its own neighbours; add it", bond.to + 1));
  }
}

int whole_cells(double coordinate, const Location& where) {
  if (!(std::fabs(coordinate) < kMostRepeats))
    throw InputError(where, "this site is far outside the cell_vectors");
  return static_cast<int>(std::floor(coordinate));
}

// A bond of a periodic box joins the nearest images of its ends.
void put_in_box(UnitCell& cell) {
  const Point a = cell.vectors[0];
  const Point b = cell.vectors[1];
  const double area = a[0] * b[1] - a[1] * b[0];
  if (area == 0)
    throw InputError(cell.vectors_location, "the cell_vectors are parallel; give two that span the lattice");
  for (Site& site : cell.sites) {
    const auto [x, y] = site.position;
    site.position = {(x * b[1] - y * b[0]) / area, (a[0] * y - a[1] * x) / area};
  }
  for (Bond& bond : cell.bonds) {
    const int sign = bond.from < bond.to ? 1 : -1;  // so that both ends settle a tie alike
    for (int axis = 0; axis < 2; ++axis) {
      const double gap = cell.sites[bond.from].position[axis] - cell.sites[bond.to].position[axis];
      bond.cell[axis] = sign * whole_cells(sign * gap + 0.5, bond.location);
    }
  }
}

void read_entry(File& file, const Line& line, UnitCell& cell, Deck& deck) {
  const std::string keyword = line.keyword();
  if (keyword == "cell_vectors") {
    cell.vectors_location = line.location;
    for (int axis = 0; axis < 2; ++axis) cell.vectors.push_back(read_point(file.next("the cell_vectors")));
  } else if (keyword == "repeat_cell") {
    read_size(line, 1, cell, deck);
  } else if (keyword == "n_sites" || keyword == "n_cell_sites") {
    cell.sites.resize(line.only_count(1, kMostSites));
  } else if (keyword == "site_type_names") {
    for (std::size_t word = 1; word < line.words.size(); ++word) deck.site_types.push_back(line.name(word));
  } else if (keyword == "site_types") {
    line.require_values(cell.sites.size());
    for (std::size_t site = 0; site < cell.sites.size(); ++site)
      cell.sites[site].type = deck.site_type(line, site + 1);
  } else if (keyword == "site_coordinates") {
    for (Site& site : cell.sites) {
      const Line row = file.next("the last of the site_coordinates");
      site = {site.type, read_point(row), row.location};
    }
  } else if (keyword == "neighboring_structure") {
    read_bonds(file, cell);
  } else if (keyword == "lattice_structure") {
    read_structure(file, cell, deck);
  }
}

UnitCell read_cell(File& file, bool is_explicit, const Location& head, Deck& deck) {
  const std::vector<std::string> periodic{"repeat_cell", "n_cell_sites", "site_types", "site_coordinates",
                                          "neighboring_structure"};
  std::vector<std::string> known =
      is_explicit ? std::vector<std::string>{"n_sites", "max_coord", "lattice_structure"} : periodic;
  known.insert(known.end(), {"cell_vectors", "n_site_types", "site_type_names", "end_lattice"});
  UnitCell cell{.size_location = head};
  std::set<std::string> seen;
  for (Line line; (line = file.next("end_lattice")).keyword() != "end_lattice";) {
    const std::string keyword = line.keyword();
    if (std::ranges::count(known, keyword) == 0) line.refuse(known);
    if (!seen.insert(keyword).second) line.fail(fmt::format("{} is given twice; keep one", keyword));
    read_entry(file, line, cell, deck);
  }
  for (const char* keyword : {"cell_vectors", "repeat_cell", "n_cell_sites"}) {
    if (!is_explicit && !seen.contains(keyword))
      throw InputError(head, fmt::format("{} is missing; add it", keyword));
  }
  const auto is_blank = [](const Site& site) { return site.type.empty() || site.location.line == 0; };
  if (const auto site = std::ranges::find_if(cell.sites, is_blank); site != cell.sites.end())
    throw InputError(
        head, fmt::format("site {} has no type or no coordinates; add them", site - cell.sites.begin() + 1));
  if (is_explicit && !cell.vectors.empty()) put_in_box(cell);
  return cell;
}

// A case keeps its sites inside their cell.
void write_sites(const UnitCell& cell, Value& lattice, Deck& deck) {
  lattice["sites"] = Value::array();
  for (Site site : cell.sites) {
    Shift& shift = deck.shifts.emplace_back();
    for (std::size_t axis = 0; axis < cell.vectors.size(); ++axis) {
      shift[axis] = whole_cells(site.position[axis] + 1e-12, site.location);
      site.position[axis] = std::max(0.0, site.position[axis] - shift[axis]);
    }
    Value& table = lattice["sites"].push_back(located(Value::table(), site.location));
    table["type"] = site.type;
    table["position"] = std::vector{site.position[0], site.position[1]};
  }
}

void write_bonds(const UnitCell& cell, Value& lattice, const Deck& deck) {
  lattice["bonds"] = Value::array();
  std::set<std::array<int, 4>> written;
  for (Bond bond : cell.bonds) {
    for (int axis = 0; axis < 2; ++axis)
      bond.cell[axis] += deck.shifts[bond.to][axis] - deck.shifts[bond.from][axis];
    if (!written.insert({bond.from, bond.to, bond.cell[0], bond.cell[1]}).second) continue;
    written.insert({bond.to, bond.from, -bond.cell[0], -bond.cell[1]});
    Value& item = lattice["bonds"].push_back(located(std::vector{bond.from, bond.to}, bond.location));
    if (bond.cell != Shift{}) item.push_back(std::vector{bond.cell[0], bond.cell[1]});
  }
}

}  // namespace

void read_lattice(File& file, Deck& deck) {
  const Line head = file.expect("lattice");
  const std::string kind = head.keyword(1);
  if (kind != "default_choice" && kind != "periodic_cell" && kind != "explicit")
    head.fail(fmt::format(
        "the lattice \"{}\" is not supported; use default_choice, periodic_cell or explicit", kind));
  const UnitCell cell = kind == "default_choice" ? default_cell(file.next("the lattice's name"), deck)
                                                 : read_cell(file, kind == "explicit", head.location, deck);
  if (kind == "default_choice") file.expect("end_lattice");
  Value lattice = located(Value::table(), head.location);
  lattice["kind"] = cell.vectors.empty() ? "graph" : "cell";
  lattice["size"] = located(std::vector{deck.size[0], deck.size[1]}, cell.size_location);
  for (const Point& vector : cell.vectors) {
    lattice["vectors"].push_back(std::vector{vector[0], vector[1]});
    lattice["vectors"].location = cell.vectors_location;
  }
  write_sites(cell, lattice, deck);
  write_bonds(cell, lattice, deck);
  deck.tree["lattice"] = std::move(lattice);
}

}  // namespace isobit::surface::zacros
