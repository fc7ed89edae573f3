#include "isobit/flow/file_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isobit/flow/units.hpp"

namespace isobit::flow {
namespace {

// As a share of the spacing. It covers coordinates that were stored in single precision.
constexpr double kSlack = 1e-3;

enum class Place : std::uint8_t { kCentres, kFaces, kLowerFaces, kUpperFaces, kCorners };

Place find_place(const Layout& layout, const Domain& domain, int own_axis, const FileSettings& settings) {
  if (const auto given = settings.find("location")) {
    return static_cast<Place>(given->choice({"centres", "faces", "lower_faces", "upper_faces", "corners"}));
  }
  for (const Place place : {Place::kCentres, Place::kFaces, Place::kCorners}) {
    bool fits = true;
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      const bool on_edges = place == Place::kCorners || (place == Place::kFaces && axis == own_axis);
      fits = fits && layout.axes[axis].size == domain.axes[axis].cells + (on_edges ? 1 : 0);
    }
    if (fits) return place;
  }
  std::string sizes;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    sizes +=
        fmt::format("{}{} along {}", axis > 0 ? ", " : "", layout.axes[axis].size, domain.axis_name(axis));
  }
  settings.component.fail(fmt::format(
      "the array has no coordinates, and its size ({}; the last index is {}) fits neither the grid's cells "
      "nor its faces; if it covers the same box, say where its points lie: location = \"centres\", \"faces\" "
      "or \"corners\"",
      sizes, domain.axis_name(0)));
}

std::vector<double> spread(Axis axis, int count, Place place, bool is_own) {
  if (!is_own && place != Place::kCorners) place = Place::kCentres;
  axis.cells = std::max(1, place == Place::kFaces || place == Place::kCorners ? count - 1 : count);
  const double first = place == Place::kCentres ? 0.5 : (place == Place::kUpperFaces ? 1 : 0);
  std::vector<double> coordinates(count);
  for (int n = 0; n < count; ++n) coordinates[n] = axis.edge(first + n);
  return coordinates;
}

double unit_of(const FileDimension& dimension, const Domain& domain, int axis, bool physical,
               const FileSettings& settings) {
  const std::string units = text_attribute(dimension.coordinate, "units");
  const std::string what = fmt::format("the coordinate \"{}\"", dimension.name);
  const std::string name = folded(dimension.name);
  const bool in_degrees = units.starts_with("deg") || name.starts_with("lon") || name.starts_with("lat");
  if (text_attribute(dimension.coordinate, "standard_name").starts_with("grid_l")) {
    settings.component.fail(what + " belongs to a rotated pole; regrid the file to longitude and latitude");
  }
  if (domain.on_sphere() && axis < 2) {
    if (units.starts_with("deg") || (in_degrees && units.empty())) return 1;
    settings.component.fail(what + " is not in degrees, as a grid with lon and lat needs; use x and y there");
  }
  if (in_degrees)
    settings.component.fail(what + " is in degrees; give the grid lon and lat in place of x and y");
  // A vertical velocity counts upwards, so a depth becomes a negative z.
  const bool is_depth = axis == 2 && !is_pressure(units) &&
                        (name == "depth" || text_attribute(dimension.coordinate, "positive") == "down");
  const double sign = is_depth ? -1 : 1;
  if (!physical || units.empty()) return sign;
  const auto unit = length_unit(units, axis == 2);
  if (!unit) settings.component.fail(fmt::format("{} is in \"{}\", which is no known length", what, units));
  return sign * *unit / domain.metres;
}

FileAxis ordered(const FileDimension& dimension, std::vector<double> coordinates, double period,
                 const FileSettings& settings) {
  const std::size_t count = coordinates.size();
  FileAxis axis{dimension.position, std::move(coordinates), std::vector<std::int64_t>(count), period};
  std::vector<double>& values = axis.coordinates;
  std::iota(axis.indices.begin(), axis.indices.end(), 0);
  // Longitudes may start again within the file: 350, 355, 0, 5.
  for (std::size_t n = 1; n < count && count > 2 && period > 0; ++n) {
    if (std::fabs(values[n] - values[n - 1]) <= 0.75 * period) continue;
    values[n] -= period * std::round((values[n] - values[n - 1]) / period);
  }
  if (values.front() > values.back()) {
    std::ranges::reverse(values);
    std::ranges::reverse(axis.indices);
  }
  const auto disorder = std::ranges::adjacent_find(values, [](double a, double b) { return !(a < b); });
  if (disorder != values.end() || !std::isfinite(values.front() + values.back())) {
    settings.component.fail(fmt::format("the coordinate \"{}\" must only rise or only fall", dimension.name));
  }
  if (period == 0 || count == 1) return axis;
  const double spacing = values[1] - values[0];
  // The seam may be stored twice.
  while (values.size() > 2 && values.back() > values.front() + period - kSlack * spacing) {
    values.pop_back();
    axis.indices.pop_back();
  }
  axis.wraps = values.front() + period - values.back() < 1.5 * spacing;
  return axis;
}

void refuse_curved_grid(const ArrayFile& file, const ArrayInfo& array, const FileSettings& settings) {
  const Attribute* listed = array.attribute("coordinates");
  const std::string names = listed != nullptr ? " " + listed->text() + " " : "";
  for (const ArrayInfo& other : file.arrays()) {
    if (other.shape.size() < 2 || names.find(" " + other.name + " ") == std::string::npos) continue;
    settings.component.fail(
        fmt::format("the coordinate \"{}\" has {} dimensions, so the file's grid is curved; regrid it to "
                    "longitude and latitude",
                    other.name, other.shape.size()));
  }
}

}  // namespace

std::array<FileAxis, 3> place_axes(const ArrayFile& file, const ArrayInfo& array, const Layout& layout,
                                   const Domain& domain, int own_axis, bool physical,
                                   const FileSettings& settings) {
  std::array<FileAxis, 3> axes;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const FileDimension& dimension = layout.axes[axis];
    const Axis& along = domain.axes[axis];
    std::vector<double> coordinates;
    if (dimension.coordinate != nullptr && !settings.find("location")) {
      const double unit = unit_of(dimension, domain, axis, physical, settings);
      coordinates = dimension.values(file);
      for (double& coordinate : coordinates) coordinate *= unit;
    } else {
      if (domain.on_sphere()) refuse_curved_grid(file, array, settings);
      const Place place = find_place(layout, domain, own_axis, settings);
      coordinates = spread(along, static_cast<int>(dimension.size), place, axis == own_axis);
    }
    // The points of a periodic axis repeat only if they do not reach beyond it.
    const double length = along.high - along.low;
    const bool repeats =
        along.periodic && std::fabs(coordinates.back() - coordinates.front()) <= length * (1 + 1e-6);
    const double period = domain.on_sphere() && axis == 0 ? 360 : (repeats ? length : 0);
    axes[axis] = ordered(dimension, std::move(coordinates), period, settings);
  }
  return axes;
}

Bracket bracket(const FileComponent& component, const Domain& domain, int axis, double coordinate) {
  const FileAxis& points = component.axes[axis];
  const std::vector<double>& values = points.coordinates;
  if (values.size() == 1) return {};
  double place = coordinate;
  if (points.period > 0) {
    const double start = points.wraps ? values.front() : (values.front() + values.back() - points.period) / 2;
    place -= points.period * std::floor((place - start) / points.period);
  }
  const std::int64_t last = std::ssize(values) - 1;
  const std::int64_t lower = std::clamp<std::int64_t>(
      std::ranges::upper_bound(values, place) - values.begin() - 1, 0, points.wraps ? last : last - 1);
  const std::int64_t upper = lower == last ? 0 : lower + 1;
  const double share =
      (place - values[lower]) / (values[upper] + (upper == 0 ? points.period : 0) - values[lower]);
  if (std::fabs(share) < kSlack) return {points.indices[lower], points.indices[lower], 0};
  if (std::fabs(share - 1) < kSlack) return {points.indices[upper], points.indices[upper], 0};

  const bool near_pole = domain.on_sphere() && axis == 1 &&
                         90 - std::fabs(values[share < 0 ? lower : upper]) < values[upper] - values[lower];
  if (!near_pole && std::fabs(share - 0.5) > 1 + kSlack) {
    component.fail(
        fmt::format("the file covers {} from {:.9g} to {:.9g}, but the grid reaches {:.9g}; shrink the grid",
                    domain.axis_name(axis), values.front(), values.back(), coordinate));
  }
  return {points.indices[lower], points.indices[upper], share};
}

}  // namespace isobit::flow
