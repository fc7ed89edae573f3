#include "isobit/flow/file_component.hpp"

#include <fmt/core.h>

#include "isobit/flow/file_axis.hpp"
#include "isobit/flow/units.hpp"

namespace isobit::flow {
namespace {

std::vector<std::string> usual_names(int axis) {
  if (axis == 0)
    return {"u", "uwnd", "ua", "uas", "u10", "uo", "eastward_wind", "eastward_sea_water_velocity"};
  if (axis == 1)
    return {"v", "vwnd", "va", "vas", "v10", "vo", "northward_wind", "northward_sea_water_velocity"};
  return {"w", "wa", "wo", "omega", "upward_air_velocity", "upward_sea_water_velocity"};
}

std::string units_of(const ArrayInfo& array, const FileSettings& settings) {
  const auto given = settings.find("units");
  return given ? given->text() : text_attribute(&array, "units");
}

// In m/s, or nothing for the case's own units.
std::optional<double> unit_of(const ArrayInfo& array, const Domain& domain, int axis,
                              const FileSettings& settings) {
  const auto given = settings.find("units");
  const std::string units = units_of(array, settings);
  if (units == "1" && !domain.on_sphere()) return {};
  if (const auto unit = speed_unit(units, axis == 2)) return unit;
  const std::string advice = domain.on_sphere() ? "" : ", or \"1\" for those of the grid and the run";
  if (given) given->fail("is no known speed; use one such as \"m/s\" or \"cm s-1\"" + advice);
  settings.component.fail(fmt::format(
      "the array \"{}\" {}; give them, such as velocity.units = \"m/s\"{}", array.name,
      units.empty() ? "has no units" : fmt::format("has the unknown units \"{}\"", units), advice));
}

}  // namespace

std::vector<std::string> shared_file_keys() {
  return {"units", "location", "select", "index", "missing", "times", "interval", "time_units"};
}

FileComponent read_file_component(const FileSettings& settings, const Domain& domain, int axis,
                                  FileTimes& times) {
  const Setting& component = settings.component;
  std::vector<std::string> keys = shared_file_keys();
  keys.insert(keys.begin(), {"file", "variable"});
  component.allow_only(keys);
  const auto [file, found] = open_named_array(component, usual_names(domain.radial ? 2 * axis : axis));
  const ArrayInfo& array = *found;

  FileComponent result{component.location(), component.key(), file->path(), array.name};
  const auto missing = settings.find("missing");
  result.packing = Packing::of(array, !missing              ? std::vector<double>{}
                                      : missing->is_array() ? missing->numbers()
                                                            : std::vector{missing->number()});
  const std::optional<double> unit = unit_of(array, domain, axis, settings);
  result.packing.unit = unit ? *unit / domain.metres : 1;
  result.has_units = unit.has_value();

  const Layout layout = find_layout(*file, array, domain, settings);
  const std::string heights = text_attribute(layout.axes[2].coordinate, "units");
  if (axis == 2 && !heights.empty() && is_pressure(heights) != is_pressure(units_of(array, settings))) {
    component.fail(fmt::format(
        "is in \"{}\", but its levels are in \"{}\"; use the rate at which that coordinate changes",
        units_of(array, settings), heights));
  }
  result.corner = layout.corner;
  result.size.assign(array.shape.size(), 1);
  result.axes = place_axes(*file, array, layout, domain, axis, result.has_units, settings);
  for (int along = 0; along < domain.dimensions; ++along) {
    result.size[layout.axes[along].position] = layout.axes[along].size;
    const Axis& range = domain.axes[along];
    const double inset = along == axis ? 0 : 0.5;
    for (const double place : {inset, range.cells / 2.0, range.cells - inset}) {
      bracket(result, domain, along, range.edge(place));
    }
  }
  if (layout.time.size > 1) times.read(*file, layout.time, settings, result);
  return result;
}

}  // namespace isobit::flow
