#include "isobit/advection/case_grid.hpp"

#include <fmt/core.h>

#include <cmath>

#include "isobit/formula/grid_formula.hpp"

namespace isobit::advection {
namespace {

constexpr double kEarthRadius = 6371e3;
constexpr int kMostCellsAlongAxis = 500'000'000;

flow::Axis read_range(const Setting& range) {
  const std::vector<Setting> items = range.items(2);
  const flow::Axis axis{items[0].number(), items[1].number()};
  if (!(axis.low < axis.high && std::isfinite(axis.high - axis.low))) range.fail("must be [lowest, highest]");
  return axis;
}

bool is_full_circle(const flow::Axis& axis) { return std::fabs(axis.high - axis.low - 360) < 1e-9; }

flow::Domain read_domain(const Setting& grid) {
  flow::Domain domain;
  if (grid.has("lon") || grid.has("lat")) {
    grid.allow_only({"lon", "lat", "z", "size", "radius"});
    domain.radius = grid.get("radius", kEarthRadius).positive();
  } else {
    grid.allow_only({"x", "y", "z", "size", "lon", "lat"});
  }
  domain.dimensions = grid.has("z") ? 3 : (grid.has("y") || domain.on_sphere() ? 2 : 1);
  const Setting size = grid["size"];
  const auto counts = size.by_axis(domain.dimensions);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    flow::Axis& along = domain.axes[axis];
    along = read_range(grid[domain.axis_name(axis)]);
    along.cells = static_cast<int>(counts[axis].integer(1, kMostCellsAlongAxis));
    if (along.spacing() < 1e-12 * std::fabs(along.low)) {
      grid[domain.axis_name(axis)].fail("is too narrow for its distance from 0; shift it nearer");
    }
  }
  if (!domain.on_sphere()) return domain;
  if (domain.axes[0].high - domain.axes[0].low > 360 && !is_full_circle(domain.axes[0])) {
    grid["lon"].fail("must span 360 degrees or less");
  }
  if (domain.axes[1].low < -90 || domain.axes[1].high > 90) grid["lat"].fail("must lie between -90 and 90");
  if (domain.axes[1].cells < 2) size.fail("must have 2 or more cells along lat");
  return domain;
}

// Nothing for a periodic one.
std::optional<Boundary> read_end(const Setting& setting, const flow::Domain& domain) {
  if (setting.is_table()) {
    setting.allow_only({"inflow"});
    return Boundary{true, given_formula(setting["inflow"], domain)};
  }
  if (setting.is_word("inflow"))
    setting.fail("needs the density that enters: write { inflow = \"FORMULA\" }");
  const std::size_t kind = setting.choice({"closed", "open", "periodic"});
  if (kind == 2) return {};
  return Boundary{kind == 1, {}};
}

std::string end_name(const flow::Domain& domain, int axis, int side) {
  return domain.axis_name(axis) + (side == 0 ? "_min" : "_max");
}

std::optional<Boundary> read_end(const Setting& table, const flow::Domain& domain, int axis, int side) {
  const std::string name = end_name(domain, axis, side);
  const flow::Axis& along = domain.axes[axis];
  const bool is_pole = domain.on_sphere() && axis == 1 && std::fabs(side == 0 ? along.low : along.high) == 90;
  const bool is_seam = domain.on_sphere() && axis == 0 && is_full_circle(along);
  if (is_pole && table.has(name)) table[name].fail("is a pole, which needs no boundary; remove it");
  if (is_pole) return Boundary{};
  if (is_seam && !table.has(name)) return {};
  if (!table.has(name) && !table.has("default")) {
    table.fail(fmt::format(
        R"(say what {} is, or give a default: "closed", "open", "periodic" or {{ inflow = ... }})", name));
  }
  const Setting setting = table[table.has(name) ? name : "default"];
  std::optional<Boundary> end = read_end(setting, domain);
  if (!end && domain.on_sphere() && axis == 1)
    setting.fail("latitude cannot be periodic; give lat_min and lat_max");
  return end;
}

}  // namespace

flow::Domain read_grid(const Setting& root, Model& model) {
  flow::Domain domain = read_domain(root["grid"]);
  model.size_origin = origin_of(root["grid"]["size"]);
  const Setting table = root.section("boundary");
  std::vector<std::string> keys{"default", "solid"};
  for (int end = 0; end < 2 * domain.dimensions; ++end) keys.push_back(end_name(domain, end / 2, end % 2));
  table.allow_only(keys);
  if (table.has("default")) read_end(table["default"], domain);

  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const auto lower = read_end(table, domain, axis, 0);
    const auto upper = read_end(table, domain, axis, 1);
    if (lower && upper) {
      model.ends[axis] = {*lower, *upper};
    } else if (lower || upper) {
      const std::string first = end_name(domain, axis, 0);
      const std::string second = end_name(domain, axis, 1);
      table[table.has(first) ? first : second].fail(
          fmt::format("{} and {} must both be periodic, or neither", first, second));
    }
    domain.axes[axis].periodic = !lower;
  }
  if (const auto solid = table.find("solid")) {
    model.solid = given_formula(*solid, domain);
    if (solid->formula(domain.variables()).uses(kTimeVariable)) solid->fail("cannot change with t");
  }
  return domain;
}

Boundary read_masked(const Setting& masked) {
  if (!masked.is_table()) return {masked.choice({"solid", "open"}) == 1, {}};
  masked.allow_only({"inflow"});
  return {true, GivenFormula{Formula(masked["inflow"].non_negative()), origin_of(masked["inflow"])}};
}

}  // namespace isobit::advection
