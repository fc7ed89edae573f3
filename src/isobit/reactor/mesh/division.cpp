#include "isobit/reactor/mesh/division.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/reactor/model/total.hpp"

namespace isobit::reactor {
namespace {

// A width that is too small only by rounding still fits.
double fewest_cells(double width, double widest) {
  return std::max(1.0, std::ceil(width / widest * (1 - 1e-9)));
}

double even_cells(double width, double widest) { return 2 * fewest_cells(width, 2 * widest); }

// The regions of an axis, split at the tips of rods so that no cell is part rodded.
std::vector<Piece> uncut_pieces(const Model& model, int axis, bool split_at_tips) {
  std::vector<double> tips;
  if (split_at_tips && axis == model.geometry.vertical_axis()) {
    for (const Bank& bank : model.banks) tips.push_back(bank.position);
    std::ranges::sort(tips);
  }
  std::vector<Piece> pieces;
  double start = 0;
  for (int region = 0; region < model.geometry.count(axis); ++region) {
    const double width = model.geometry.widths[axis][region];
    double done = 0;
    for (const double tip : tips) {
      if (tip - start - done < kThinnestCell || start + width - tip < kThinnestCell) continue;
      pieces.push_back({region, tip - start - done});
      done = tip - start;
    }
    pieces.push_back({region, width - done});
    start += width;
  }
  return pieces;
}

// Fine cells at the ends of a tall piece, where the spectrum changes, and wider ones in between.
void append_graded(const Piece& piece, double width, double migration, std::vector<Piece>& pieces) {
  const double band = 1.5 * migration;
  if (piece.width < 5 * band) {
    pieces.push_back({piece.region, piece.width, even_cells(piece.width, width)});
    return;
  }
  const double middle = piece.width - 4 * band;
  for (const auto& [length, stretch] : {std::pair{band, 1}, {band, 2}, {middle, 4}, {band, 2}, {band, 1}}) {
    pieces.push_back({piece.region, length, even_cells(length, stretch * width)});
  }
}

double chosen_width(const MeshRequest& request, double length, bool nodal) {
  return nodal ? std::min(1.05 * request.migration, length / 6)
               : std::min(request.migration / 7, length / 24);
}

// An even count can be halved exactly, which the error estimate of finite differences profits from.
double cells_for(double width, double widest, bool nodal) {
  return nodal ? fewest_cells(width, widest) : even_cells(width, widest);
}

double refined(double cells, const MeshRequest& request, bool nodal) {
  return cells_for(cells, request.scale, nodal);
}

std::vector<Piece> chosen_pieces(const Model& model, int axis, const MeshRequest& request, bool nodal) {
  std::vector<Piece> uncut = uncut_pieces(model, axis, true);
  if (is_uniform(model, axis)) return uncut;
  const double length = total(model.geometry.widths[axis]);
  // Cores vary less along z, where the leakage across a node is nearly a quadratic.
  const double stretch = nodal && axis == 2 ? 2.6 : 1;
  const double width = stretch * chosen_width(request, length / stretch, nodal);
  std::vector<Piece> pieces;
  for (const Piece& piece : uncut) {
    if (!nodal && axis == 2) {
      append_graded(piece, width, request.migration, pieces);
    } else {
      pieces.push_back({piece.region, piece.width, cells_for(piece.width, width, nodal)});
    }
  }
  for (Piece& piece : pieces) piece.cells = refined(piece.cells, request, nodal);
  return pieces;
}

double cuts_of(const Geometry& geometry, const MeshRequest& request, bool nodal) {
  const double side = geometry.pitch / std::numbers::sqrt3;
  if (!request.is_open()) return fewest_cells(side, request.widest[0]);
  const double across = geometry.pitch * std::max(geometry.count(0), geometry.count(1));
  return refined(cells_for(side, chosen_width(request, across, nodal), nodal), request, nodal);
}

}  // namespace

double Division::cells(int axis) const {
  double count = 0;
  for (const Piece& piece : axes[axis]) count += piece.cells;
  return count;
}

double Division::widest(int axis) const {
  double width = 0;
  for (const Piece& piece : axes[axis]) width = std::max(width, piece.width / piece.cells);
  return width;
}

bool is_uniform(const Model& model, int axis) {
  const Geometry& geometry = model.geometry;
  if (axis >= geometry.dimensions()) return true;
  if ((geometry.hexagonal() && axis < 2) || (geometry.radial() && axis == 0)) return false;
  if (!model.banks.empty() || model.flow) return false;
  for (const int face : {2 * axis, 2 * axis + 1}) {
    const Boundary& boundary = model.boundaries[face];
    if (boundary.kind == Boundary::Kind::kRotational || total(boundary.ratio) > 0) return false;
    for (const Material& material : model.materials) {
      const auto factors = std::span(material.discontinuity).subspan(face * model.groups, model.groups);
      if (std::ranges::count(factors, 1.0) != model.groups) return false;
    }
  }
  // A side that is joined to itself by a half turn is seen in reverse.
  const bool reversed = axis < 2 && (model.is_joined(2 - 2 * axis, Boundary::Kind::kRotational) ||
                                     model.is_joined(3 - 2 * axis, Boundary::Kind::kRotational));
  const int stride = std::array{1, geometry.count(0), geometry.map_size()}[axis];
  for (int region = 0; region < std::ssize(geometry.materials); ++region) {
    const bool has_before = region / stride % geometry.count(axis) > 0;
    if (has_before && geometry.materials[region] != geometry.materials[region - stride]) return false;
  }
  return !reversed;
}

int varying_axes(const Model& model) {
  return static_cast<int>(
      std::ranges::count_if(std::array{0, 1, 2}, [&](int axis) { return !is_uniform(model, axis); }));
}

double shortest_migration_length(const Model& model) {
  std::vector<bool> used(model.materials.size());
  for (const int material : model.geometry.materials) {
    if (material != kNone) used[material] = true;
  }
  const bool has_fuel = any_material(model, &Material::fissions);
  double shortest = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < used.size(); ++index) {
    const Material& material = model.materials[index];
    if (used[index] && (!has_fuel || material.fissions()))
      shortest = std::min(shortest, migration_length(material));
  }
  return shortest;
}

Division divide(const Model& model, const MeshRequest& request, bool nodal) {
  const Geometry& geometry = model.geometry;
  Division division{.equal_volumes = request.equal_volumes};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<Piece>& pieces = division.axes[axis];
    const std::vector<double>& counts = request.cells[axis];
    // A transient must start from a state that is free of the error of mixing by volume.
    pieces = uncut_pieces(model, axis, counts.empty() || model.timeline);
    if (axis >= geometry.dimensions() || (geometry.hexagonal() && axis < 2)) continue;
    if (request.is_open(axis)) {
      pieces = chosen_pieces(model, axis, request, nodal);
      continue;
    }
    for (Piece& piece : pieces) {
      const double whole = geometry.widths[axis][piece.region];
      const bool counted = !counts.empty() && piece.width == whole;
      const double widest = counts.empty() ? request.widest[axis] : whole / counts[piece.region];
      piece.cells = counted ? counts[piece.region] : fewest_cells(piece.width, widest);
    }
  }
  if (geometry.hexagonal()) {
    division.cuts = request.cuts > 0 ? request.cuts : cuts_of(geometry, request, nodal);
  }
  return division;
}

double count_cells(const Model& model, const Division& division) {
  const Geometry& geometry = model.geometry;
  std::array<std::vector<double>, 3> cells;
  for (int axis = 0; axis < 3; ++axis) {
    cells[axis].resize(geometry.count(axis));
    for (const Piece& piece : division.axes[axis]) cells[axis][piece.region] += piece.cells;
  }
  const bool sector = geometry.hexagonal() && model.is_joined(0, Boundary::Kind::kRotational);
  double count = 0;
  for (int region = 0; region < std::ssize(geometry.materials); ++region) {
    if (geometry.materials[region] == kNone) continue;
    const int i = region % geometry.count(0);
    const int j = region / geometry.count(0) % geometry.count(1);
    const int edge_wedges = j == 0 ? 1 : 0;
    const double triangles = (sector && i == 0 ? edge_wedges : 6) * division.cuts * division.cuts;
    count += (geometry.hexagonal() ? triangles : cells[0][i] * cells[1][j]) *
             cells[2][region / geometry.map_size()];
  }
  return count;
}

Division halved(Division division, int axis) {
  if (axis == 0) division.cuts = std::ceil(division.cuts / 2);
  for (Piece& piece : division.axes[axis]) piece.cells = std::ceil(piece.cells / 2);
  return division;
}

Division doubled(Division division, int axis) {
  if (division.cuts > 0 && axis < 2) {
    if (axis == 0) division.cuts *= 2;
    return division;
  }
  for (Piece& piece : division.axes[axis]) piece.cells *= 2;
  return division;
}

double mean_square_width(const Division& division, int axis) {
  if (division.cuts > 0 && axis < 2) return 1 / (division.cuts * division.cuts);
  double sum = 0;
  double length = 0;
  for (const Piece& piece : division.axes[axis]) {
    sum += piece.width * (piece.width / piece.cells) * (piece.width / piece.cells);
    length += piece.width;
  }
  return sum / length;
}

Axis cut(const std::vector<Piece>& pieces, int power) {
  Axis axis;
  for (const Piece& piece : pieces) {
    const double start = axis.edges.back();
    const double inner = isobit::pow(start, power);
    const double outer = isobit::pow(start + piece.width, power);
    for (int cell = 1; cell <= piece.cells; ++cell) {
      const double share = cell / piece.cells;
      const double edge = power == 1 ? start + piece.width * share
                                     : isobit::pow(inner + (outer - inner) * share, 1.0 / power);
      // Equal cells get equal bits, so that they can share their coefficients.
      axis.widths.push_back(power == 1 ? piece.width / piece.cells : edge - axis.edges.back());
      axis.edges.push_back(edge);
      axis.regions.push_back(piece.region);
    }
  }
  return axis;
}

}  // namespace isobit::reactor
