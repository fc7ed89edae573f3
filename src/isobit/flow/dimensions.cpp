#include "isobit/flow/dimensions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isobit/flow/packing.hpp"
#include "isobit/flow/units.hpp"
#include "isobit/formula/suggestion.hpp"

namespace isobit::flow {
namespace {

constexpr int kTime = 3;
constexpr int kUnknown = -1;

bool is_among(const std::string& word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

int role_of_name(const std::string& name) {
  if (is_among(name, {"x", "r", "radius", "lon", "long", "longitude", "projection_x_coordinate"})) return 0;
  if (is_among(name, {"y", "lat", "latitude", "projection_y_coordinate"})) return 1;
  if (is_among(name, {"z", "lev", "level", "plev", "pressure_level", "air_pressure", "height", "altitude",
                      "depth"})) {
    return 2;
  }
  return is_among(name, {"t", "time", "valid_time", "timestep"}) ? kTime : kUnknown;
}

int role_of(const FileDimension& dimension) {
  const std::string units = text_attribute(dimension.coordinate, "units");
  if (units.find(" since ") != std::string::npos) return kTime;
  if (units.starts_with("degree") && (units.ends_with("east") || units.ends_with("_e"))) return 0;
  if (units.starts_with("degree") && (units.ends_with("north") || units.ends_with("_n"))) return 1;
  for (const char* key : {"axis", "standard_name"}) {
    if (const int role = role_of_name(text_attribute(dimension.coordinate, key)); role != kUnknown)
      return role;
  }
  return role_of_name(folded(dimension.name));
}

std::vector<FileDimension> dimensions_of(const ArrayFile& file, const ArrayInfo& array) {
  const std::string group = array.name.substr(0, array.name.rfind('/') + 1);
  std::vector<FileDimension> dimensions;
  for (int position = 0; position < std::ssize(array.shape); ++position) {
    FileDimension dimension{position, array.dimensions[position], array.shape[position]};
    for (const std::string& name : {dimension.name, group + dimension.name}) {
      const ArrayInfo* found = dimension.name.empty() ? nullptr : file.find(name);
      if (found != nullptr && found->shape == Shape{dimension.size} && found->type.is_number()) {
        dimension.coordinate = found;
      }
    }
    if (dimension.name.empty()) dimension.name = fmt::format("dim_{}", position);
    dimensions.push_back(dimension);
  }
  return dimensions;
}

std::int64_t index_of_value(const ArrayFile& file, const FileDimension& dimension, const Setting& choice) {
  if (dimension.coordinate == nullptr) choice.fail("this dimension has no coordinate; choose by `index`");
  const std::vector<double> values = dimension.values(file);
  const double wanted = choice.number();
  const auto nearest = std::ranges::min_element(values, {}, [&](double v) { return std::fabs(v - wanted); });
  // Coordinates are often stored in single precision.
  if (!(std::fabs(*nearest - wanted) <= 1e-7 * std::fabs(wanted))) {
    choice.fail(fmt::format("the file has no such value; the nearest is {:.9g}", *nearest));
  }
  return nearest - values.begin();
}

// Takes the dimensions that the case fixes out of `open`.
void apply_choices(const ArrayFile& file, const FileSettings& settings, std::vector<FileDimension>& open,
                   Shape& corner) {
  for (const std::string_view key : {"select", "index"}) {
    const auto table = settings.find(key);
    for (const Setting& choice : table ? table->entries() : std::vector<Setting>{}) {
      const auto dimension = std::ranges::find(open, choice.name(), &FileDimension::name);
      if (dimension == open.end()) {
        std::vector<std::string> names(open.size());
        std::ranges::transform(open, names.begin(), &FileDimension::name);
        choice.fail("is no dimension of the array; " + suggestion(choice.name(), names));
      }
      corner[dimension->position] =
          key == "index" ? choice.integer(0, dimension->size - 1) : index_of_value(file, *dimension, choice);
      open.erase(dimension);
    }
  }
}

}  // namespace

std::vector<double> FileDimension::values(const ArrayFile& file) const {
  std::vector<double> values = to_doubles(file.read(*coordinate));
  Packing packing = Packing::of(*coordinate);
  // Files whose longitudes were shifted often keep the old range.
  packing.valid_stored = packing.valid_unpacked = {};
  for (double& value : values) value = packing.unpack(value);
  return values;
}

Layout find_layout(const ArrayFile& file, const ArrayInfo& array, const Domain& domain,
                   const FileSettings& settings) {
  Layout layout{.corner = Shape(array.shape.size())};
  std::vector<FileDimension> open = dimensions_of(file, array);
  apply_choices(file, settings, open, layout.corner);
  const auto place = [&](int role) -> FileDimension& {
    return role == kTime ? layout.time : layout.axes[role];
  };
  const auto fill = [&](int role, int wanted) {
    const auto last = std::find_if(open.rbegin(), open.rend(), [&](auto& d) { return role_of(d) == wanted; });
    if (place(role).position >= 0 || last == open.rend()) return;
    place(role) = *last;
    open.erase(std::next(last).base());
  };

  fill(kTime, kTime);
  for (int axis = 0; axis < domain.dimensions; ++axis) fill(axis, domain.radial ? 2 * axis : axis);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    fill(axis, kUnknown);
    if (layout.axes[axis].position >= 0) continue;
    settings.component.fail(fmt::format("the array \"{}\" has no dimension for {}, which the grid has",
                                        array.name, domain.axis_name(axis)));
  }
  std::erase_if(open, [](const FileDimension& dimension) { return dimension.size == 1; });
  if (open.size() == 1 &&
      (settings.find("times") || settings.find("interval") || settings.find("time_units"))) {
    fill(kTime, kUnknown);
  }
  for (const FileDimension& extra : open) {
    const bool may_be_time = layout.time.position < 0 && role_of(extra) == kUnknown;
    settings.component.fail(
        fmt::format("the dimension \"{0}\" has {1} items and no axis of the grid; choose one with {2} = {{ "
                    "{0} = {3} }}{4}",
                    extra.name, extra.size, extra.coordinate != nullptr ? "select" : "index",
                    extra.coordinate != nullptr ? extra.values(file).front() : 0,
                    may_be_time ? ", or give `times` or `interval` if it is the time" : ""));
  }
  return layout;
}

}  // namespace isobit::flow
