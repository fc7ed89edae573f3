#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "isobit/reactor/input/geometry.hpp"

namespace isobit::reactor {
namespace {

using Kind = Boundary::Kind;

double read_ratio(const Setting& setting) {
  const bool is_name = setting.is_text() && !setting.parameters().contains(setting.text()) &&
                       setting.text().find_first_of("0123456789+*/(") == std::string::npos;
  if (!is_name) return setting.non_negative();
  const std::size_t choice = setting.choice({"reflective", "zero-flux", "vacuum", "periodic", "rotational"});
  if (choice > 2)
    setting.fail(fmt::format("only a whole side that is named, such as x_min, can be {}", setting.text()));
  return std::array{0.0, std::numeric_limits<double>::infinity(), 0.5}[choice];
}

// The share of the outgoing neutrons that come back.
double ratio_of_albedo(const Setting& setting) {
  const double albedo = setting.number();
  if (albedo < -1 || albedo > 1) setting.fail(fmt::format("must be from -1 to 1, not {}", albedo));
  return (1 - albedo) / (2 * (1 + albedo));
}

Boundary read_leaking(const Setting& setting, int groups) {
  if (setting.is_table()) setting.allow_only({"albedo"});
  const Setting values = setting.is_table() ? setting["albedo"] : setting;
  Boundary boundary;
  for (const Setting& item : values.spread(groups)) {
    boundary.ratio.push_back(setting.is_table() ? ratio_of_albedo(item) : read_ratio(item));
  }
  return boundary;
}

Boundary read_face(const Setting& setting, int groups) {
  if (setting.is_word("periodic")) return {Kind::kPeriodic, std::vector<double>(groups)};
  if (setting.is_word("rotational")) return {Kind::kRotational, std::vector<double>(groups)};
  return read_leaking(setting, groups);
}

std::string face_name(const Geometry& geometry, int face) {
  return geometry.axis_name(face / 2) + (face % 2 == 0 ? "_min" : "_max");
}

// The widths along a side, going away from the corner at its other axis's face `corner`.
std::vector<double> widths_from(const Geometry& geometry, int corner) {
  std::vector<double> widths = geometry.widths[corner / 2];
  if (corner % 2 == 1) std::ranges::reverse(widths);
  return widths;
}

void check_sector(const Model& model, int face, const Setting& setting) {
  const Geometry& geometry = model.geometry;
  if (face % 2 == 1 || !model.is_joined(face ^ 2, Kind::kRotational) ||
      geometry.count(0) != geometry.count(1)) {
    setting.fail(
        "a 60 degree sector needs both x_min and y_min rotational, and a map with as many rows as columns");
  }
  for (std::size_t first = 0; first < geometry.materials.size(); first += geometry.map_size()) {
    for (int index = 0; index < geometry.count(0); ++index) {
      if (geometry.materials[first + index] == geometry.materials[first + index * geometry.count(0)])
        continue;
      setting.fail(
          "the last row and the first column of a sector's map are the same hexagons; make them equal");
    }
  }
}

void check_rotation(const Model& model, int face, const Setting& setting) {
  const Geometry& geometry = model.geometry;
  if (face >= 4 || geometry.dimensions() == 1 || geometry.radial()) {
    setting.fail("only the x and y sides of an x-y or hexagonal map can be rotational");
  }
  if (geometry.hexagonal()) return check_sector(model, face, setting);
  const bool lower = model.is_joined(face < 2 ? 2 : 0, Kind::kRotational);
  const bool upper = model.is_joined(face < 2 ? 3 : 1, Kind::kRotational);
  if ((lower && upper) || ((lower || upper) && model.is_joined(face ^ 1, Kind::kRotational))) {
    setting.fail("three sides are rotational; use two that meet for a quarter turn, or one for a half turn");
  }
  const int along = face < 2 ? 2 : 0;
  const bool quarter = lower || upper;
  const int start = along + (upper ? 1 : 0);
  if (widths_from(geometry, start) != widths_from(geometry, quarter ? face : start + 1)) {
    setting.fail(quarter ? "a quarter turn needs the same widths along x and y, counted from the corner"
                         : "a half turn needs widths along this side that read the same from both ends");
  }
}

void check_face(const Model& model, int face, const Setting& setting) {
  const Geometry& geometry = model.geometry;
  const Boundary& boundary = model.boundaries[face];
  if (boundary.kind == Kind::kRotational) return check_rotation(model, face, setting);
  if (boundary.kind == Kind::kPeriodic &&
      (!model.is_joined(face ^ 1, Kind::kPeriodic) || (geometry.radial() && face < 2))) {
    setting.fail(geometry.radial() && face < 2
                     ? "a radius cannot be periodic"
                     : fmt::format("is periodic, so {} must be too", face_name(geometry, face ^ 1)));
  }
  if (geometry.radial() && face == 0 && std::ranges::max(boundary.ratio) > 0) {
    setting.fail(R"(is the centre, which is always reflective; for a hole, start the map with ".")");
  }
  if (geometry.hexagonal() && face < 4 && boundary.kind == Kind::kLeaking) {
    setting.fail(
        "a side of a hexagonal map can be periodic or rotational; give other conditions as boundary.default");
  }
}

}  // namespace

void read_boundaries(const Setting& table, Model& model) {
  const Geometry& geometry = model.geometry;
  const int faces = 2 * geometry.dimensions();
  std::vector<std::string> keys{"default", "outside"};
  for (int face = 0; face < faces; ++face) keys.push_back(face_name(geometry, face));
  table.allow_only(keys);

  const Boundary fallback = read_leaking(table.get("default", "vacuum"), model.groups);
  const auto outside = table.find("outside");
  const bool facing = outside && outside->is_word("as-faced") && !geometry.hexagonal();
  model.boundaries.fill(outside && !facing ? read_leaking(*outside, model.groups) : fallback);
  for (int face = 0; face < kFaces; ++face) {
    Boundary& boundary = model.boundaries[face];
    const auto setting = face < faces ? table.find(face_name(geometry, face)) : std::nullopt;
    boundary = setting ? read_face(*setting, model.groups) : fallback;
    if (!setting && (face >= faces || (face == 0 && geometry.radial())))
      boundary.ratio.assign(model.groups, 0);
    if (facing && boundary.kind == Kind::kLeaking) model.boundaries[kFaces + face] = boundary;
  }
  for (int face = 0; face < faces; ++face) {
    if (const auto setting = table.find(face_name(geometry, face))) check_face(model, face, *setting);
  }
}

}  // namespace isobit::reactor
