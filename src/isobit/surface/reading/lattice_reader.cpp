#include "isobit/surface/reading/lattice_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace isobit::surface {
namespace {

constexpr int kMostUnitSites = 64;

void read_vectors(const Setting& setting, Lattice& lattice) {
  const std::vector<Setting> vectors = setting.items();
  if (vectors.empty() || vectors.size() > 3)
    setting.fail("must have one, two or three vectors, such as [[1, 0], [0, 1]]");
  lattice.axes = static_cast<int>(vectors.size());
  double longest = 0;
  for (int axis = 0; axis < lattice.axes; ++axis) {
    lattice.vectors[axis] = read_vector(vectors[axis], lattice.axes, 1e50);
    longest = std::max(longest, length(lattice.vectors[axis]));
  }
  double cube = 1;
  for (int axis = 0; axis < lattice.axes; ++axis) cube *= longest;
  if (!(lattice.cell_measure() > 0.002 * cube && longest > 1e-50)) {
    setting.fail("the cell is flat or very thin; give vectors that are not parallel and are of like length");
  }
}

void read_sites(const Setting& setting, Lattice& lattice) {
  const std::vector<Setting> sites = setting.items();
  if (sites.empty() || sites.size() > kMostUnitSites)
    setting.fail(fmt::format("must have 1 to {} sites", kMostUnitSites));
  for (const Setting& site : sites) {
    site.allow_only({"type", "position"});
    const std::string type = site.get("type", "site").text();
    auto known = std::ranges::find(lattice.site_types, type);
    if (known == lattice.site_types.end()) known = lattice.site_types.insert(known, type);
    const Vector position = read_vector(site["position"], lattice.axes, 1e50);
    if (std::ranges::min(position) < 0 || std::ranges::max(position) >= 1) {
      site["position"].fail("is in fractions of the cell's vectors, and must be from 0 to below 1");
    }
    if (!lattice.sites.empty() && lattice.place_at(lattice.cartesian(position)))
      site.fail("another site is in the same place; move one");
    lattice.sites.push_back({static_cast<int>(known - lattice.site_types.begin()), position});
  }
}

void read_bonds(const Setting& setting, Lattice& lattice) {
  for (const Setting& bond : setting.items()) {
    bond.allow_only({"from", "to", "cell"});
    const Place from{{}, static_cast<int>(bond["from"].integer(0, lattice.sites_per_cell() - 1))};
    Place to{{}, static_cast<int>(bond["to"].integer(0, lattice.sites_per_cell() - 1))};
    if (const auto cell = bond.find("cell")) {
      const std::vector<Setting> steps = cell->items(lattice.axes);
      for (int axis = 0; axis < lattice.axes; ++axis)
        to.cell[axis] = static_cast<int>(steps[axis].integer(-kMostReach, kMostReach));
    }
    if (from == to) bond.fail("joins a site to itself; give the `cell` of its other end");
    std::vector<Place>& neighbours = lattice.sites[from.site].neighbours;
    if (std::ranges::count(neighbours, to) > 0)
      bond.fail("is given twice; a bond holds both ways, so list it once");
    neighbours.push_back(to);
    lattice.sites[to.site].neighbours.push_back(from.moved(Cell{} - to.cell));
  }
}

Lattice read_unit_cell(const Setting& table) {
  Lattice lattice{.kind = "cell"};
  read_vectors(table["vectors"], lattice);
  read_sites(table["sites"], lattice);
  const auto distance = table.find("neighbour_distance");
  if (const auto bonds = table.find("bonds")) {
    if (distance) distance->fail("cannot stand beside `bonds`; keep one of them");
    read_bonds(*bonds, lattice);
    return lattice;
  }
  const double nearest = lattice.shell_distance(1);
  if (distance &&
      (distance->positive() + lattice.tolerance() < nearest || distance->positive() > kMostReach * nearest)) {
    distance->fail(fmt::format("must be from {:.4g}, the shortest distance between sites, to {} times that",
                               nearest, kMostReach));
  }
  lattice.bond_within(distance ? distance->positive() : nearest);
  return lattice;
}

void read_size(const Setting& setting, Lattice& lattice) {
  constexpr int kMostRowSites = 1 << 30;
  constexpr double kMostSites = 0x1p41;
  const std::vector<Setting> sizes =
      lattice.axes == 1 && !setting.is_array() ? std::vector{setting} : setting.items(lattice.axes);
  double sites = lattice.sites_per_cell();
  for (const Setting& size : sizes) sites *= static_cast<double>(size.integer(1));
  if (sites > kMostSites) {
    setting.fail(fmt::format(
        "{:.3g} sites are too many for memory, at 2 bytes each; use a smaller lattice.size", sites));
  }
  for (int axis = 0; axis < lattice.axes; ++axis) {
    lattice.size[axis] = static_cast<int>(sizes[axis].integer(1, kMostRowSites / lattice.sites_per_cell()));
  }
}

}  // namespace

Vector read_vector(const Setting& setting, int axes, double limit) {
  const std::vector<Setting> parts =
      axes == 1 && !setting.is_array() ? std::vector{setting} : setting.items(axes);
  Vector vector{};
  for (int axis = 0; axis < axes; ++axis) {
    vector[axis] = parts[axis].number();
    if (std::fabs(vector[axis]) > limit) parts[axis].fail(fmt::format("must be from -{0} to {0}", limit));
  }
  return vector;
}

Lattice read_lattice(const Setting& table) {
  table.allow_only({"kind", "size", "boundary", "vectors", "sites", "bonds", "neighbour_distance"});
  std::vector<std::string> kinds(kStandardLattices.begin(), kStandardLattices.end());
  kinds.emplace_back("cell");
  const std::string kind = kinds[table["kind"].choice(kinds)];
  for (const char* key : {"vectors", "sites", "bonds", "neighbour_distance"}) {
    if (kind != "cell" && table.has(key))
      table[key].fail(R"(belongs to a unit cell of your own; set kind = "cell")");
  }
  Lattice lattice = kind == "cell" ? read_unit_cell(table) : standard_lattice(kind);
  read_size(table["size"], lattice);
  const Setting boundary = table.get("boundary", "periodic");
  for (int axis = 0; axis < lattice.axes; ++axis) {
    const Setting edge = boundary.is_array() ? boundary.items(lattice.axes)[axis] : boundary;
    lattice.periodic[axis] = edge.choice({"periodic", "closed"}) == 0;
  }
  return lattice;
}

}  // namespace isobit::surface
