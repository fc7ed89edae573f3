#include "isobit/surface/reading/lattice_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isobit/surface/reading/exclusive_keys.hpp"

namespace isobit::surface {
namespace {

constexpr int kMostUnitSites = 1'000'000;
constexpr int kMostSiteTypes = 1000;
constexpr int kMostNeighbours = 256;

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
  if (setting.value().items().empty() || setting.value().items().size() > kMostUnitSites)
    setting.fail(fmt::format("must have 1 to {} sites", kMostUnitSites));
  for (const Setting& site : setting.items()) {
    site.allow_only({"type", "position"});
    const std::string type = site.get("type", "site").text();
    auto known = std::ranges::find(lattice.site_types, type);
    if (known == lattice.site_types.end()) known = lattice.site_types.insert(known, type);
    if (lattice.site_types.size() > kMostSiteTypes)
      site.fail(fmt::format("a lattice may have {} types of site at most", kMostSiteTypes));
    lattice.sites.push_back({static_cast<int>(known - lattice.site_types.begin()),
                             read_vector(site["position"], lattice.axes, 1e50)});
  }
}

void read_bonds(const Setting& setting, Lattice& lattice) {
  for (const Setting& bond : setting.items()) {
    if (bond.is_table()) bond.allow_only({"from", "to", "cell"});
    const std::vector<Setting> ends = bond.is_table() ? std::vector{bond["from"], bond["to"]}
                                                      : bond.items(bond.value().items().size() > 2 ? 3 : 2);
    const Place from{{}, static_cast<int>(ends[0].integer(0, lattice.sites_per_cell() - 1))};
    Place to{{}, static_cast<int>(ends[1].integer(0, lattice.sites_per_cell() - 1))};
    if (ends.size() == 3 || bond.has("cell")) {
      const Setting cell = bond.is_table() ? bond["cell"] : ends[2];
      if (lattice.kind == "graph") cell.fail(R"(a graph has no other cells; set kind = "cell")");
      to.cell = read_cell(cell, lattice.axes);
    }
    if (from == to) bond.fail("joins a site to itself; give the `cell` of its other end");
    std::vector<Place>& neighbours = lattice.sites[from.site].neighbours;
    if (std::ranges::count(neighbours, to) > 0)
      bond.fail("is given twice; a bond holds both ways, so list it once");
    neighbours.push_back(to);
    lattice.sites[to.site].neighbours.push_back(from.moved(Cell{} - to.cell));
    if (std::max(neighbours.size(), lattice.sites[to.site].neighbours.size()) > kMostNeighbours)
      bond.fail(fmt::format("a site may have {} neighbours at most", kMostNeighbours));
  }
}

void read_neighbours(const Setting& table, Lattice& lattice) {
  const auto distance = table.find("neighbour_distance");
  if (const auto bonds = table.find("bonds")) {
    refuse_beside(table, "bonds", {"neighbour_distance"});
    read_bonds(*bonds, lattice);
    return;
  }
  require_distances(table["sites"], lattice);
  const double nearest = lattice.shell_distance(1);
  if (distance &&
      (distance->positive() + lattice.tolerance() < nearest || distance->positive() > kMostReach * nearest)) {
    distance->fail(fmt::format("must be from {:.4g}, the shortest distance between sites, to {} times that",
                               nearest, kMostReach));
  }
  lattice.bond_within(distance ? distance->positive() : nearest);
}

Lattice read_unit_cell(const Setting& table) {
  Lattice lattice{.kind = "cell"};
  read_vectors(table["vectors"], lattice);
  read_sites(table["sites"], lattice);
  for (std::size_t site = 0; site < lattice.sites.size(); ++site) {
    const Vector& position = lattice.sites[site].position;
    if (std::ranges::min(position) < 0 || std::ranges::max(position) >= 1) {
      table["sites"].items()[site]["position"].fail(
          "is in fractions of the cell's vectors, and must be from 0 to below 1");
    }
  }
  read_neighbours(table, lattice);
  return lattice;
}

// One closed cell, a square that is wide enough to hold the sites.
Lattice read_graph(const Setting& table) {
  for (const char* key : {"vectors", "boundary", "neighbour_distance"}) {
    if (table.has(key)) table[key].fail(R"(a graph has only `sites` and `bonds`; set kind = "cell")");
  }
  Lattice lattice{.kind = "graph"};
  read_sites(table["sites"], lattice);
  Vector low = lattice.sites[0].position;
  double width = 0;
  for (const UnitSite& site : lattice.sites)
    low = {std::min(low[0], site.position[0]), std::min(low[1], site.position[1])};
  for (const UnitSite& site : lattice.sites) width = std::max(width, std::ranges::max(site.position - low));
  width = width > 1e-50 ? 1.25 * width : 1;
  lattice.vectors[0][0] = lattice.vectors[1][1] = width;
  for (UnitSite& site : lattice.sites) site.position = lattice.in_cell_vectors(site.position - low);
  read_bonds(table["bonds"], lattice);
  if (const auto size = table.find("size"); size && size->numbers() != std::vector<double>{1, 1})
    size->fail(R"(a graph does not repeat; leave this out, or set kind = "cell")");
  return lattice;
}

void read_size(const Setting& setting, Lattice& lattice) {
  constexpr int kMostRowSites = 1 << 30;
  constexpr double kMostSites = 0x1p41;
  const std::vector<Setting> sizes = setting.by_axis(lattice.axes);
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
  const std::vector<Setting> parts = setting.by_axis(axes);
  Vector vector{};
  for (int axis = 0; axis < axes; ++axis) {
    vector[axis] = parts[axis].number();
    if (std::fabs(vector[axis]) > limit) parts[axis].fail(fmt::format("must be from -{0} to {0}", limit));
  }
  return vector;
}

Cell read_cell(const Setting& setting, int axes) {
  const std::vector<Setting> steps = setting.by_axis(axes);
  Cell cell{};
  for (int axis = 0; axis < axes; ++axis)
    cell[axis] = static_cast<int>(steps[axis].integer(-kMostReach, kMostReach));
  return cell;
}

void require_distances(const Setting& user, const Lattice& lattice) {
  constexpr int kMostSites = 256;
  if (lattice.sites_per_cell() > kMostSites) {
    user.fail(fmt::format(
        "sites are found by distance only in a cell of up to {} sites; give `bonds` instead", kMostSites));
  }
  for (int site = 1; site < lattice.sites_per_cell(); ++site) {
    const auto first = lattice.place_at(lattice.position({{}, site}));
    if (first && first->site != site) {
      user.fail(
          fmt::format("sites {} and {} of the cell are in the same place; move one, or give `bonds` instead",
                      first->site, site));
    }
  }
}

Lattice read_lattice(const Setting& table) {
  table.allow_only({"kind", "size", "boundary", "vectors", "sites", "bonds", "neighbour_distance"});
  std::vector<std::string> kinds(kStandardLattices.begin(), kStandardLattices.end());
  kinds.insert(kinds.end(), {"cell", "graph"});
  const std::string kind = kinds[table["kind"].choice(kinds)];
  if (kind == "graph") return read_graph(table);
  for (const char* key : {"vectors", "sites", "bonds", "neighbour_distance"}) {
    if (kind != "cell" && table.has(key))
      table[key].fail(R"(belongs to a unit cell of your own; set kind = "cell")");
  }
  Lattice lattice = kind == "cell" ? read_unit_cell(table) : standard_lattice(kind);
  if (!table.has("size")) {
    table.fail(fmt::format(R"("size" is missing; add it, or give it as in --set 'lattice.size=[{}]')",
                           std::string_view("20, 20, 20").substr(0, 4 * lattice.axes - 2)));
  }
  read_size(table["size"], lattice);
  const Setting boundary = table.get("boundary", "periodic");
  for (int axis = 0; axis < lattice.axes; ++axis) {
    const Setting edge = boundary.spread(lattice.axes)[axis];
    lattice.periodic[axis] = edge.choice({"periodic", "closed"}) == 0;
  }
  return lattice;
}

}  // namespace isobit::surface
