#include "isobit/advection/replacement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isobit/advection/observation.hpp"
#include "isobit/io/fingerprint.hpp"

namespace isobit::advection {
namespace {

std::span<Substance> substances_named(const std::string& name, State& state) {
  const std::span all(state.substances);
  return name == "density" ? all.first(1) : all.subspan(1);
}

// Makes `values` the state that the field gives its nth substance.
Range settle(const Terrain& terrain, const Replacement& field, std::size_t n, const State& state,
             double* values) {
  const auto size = static_cast<std::size_t>(terrain.cells().extent.size());
  copy_bytes(terrain.device(), values, &field.values[n * size], size * sizeof(double));
  return terrain.total(
      Settle{terrain.cells(), field.name == "density" ? nullptr : state.density().values.data(), values});
}

}  // namespace

void check_field(const Terrain& terrain, const Replacement& field, State& state, double* scratch) {
  const bool is_density = field.name == "density";
  const bool has_tracers = terrain.model().has_tracers();
  if (!is_density && (field.name != "mixing_ratio" || !has_tracers)) {
    throw InputError(fmt::format("\"{}\" cannot be replaced; this case has density{}", field.name,
                                 has_tracers ? " and mixing_ratio" : " alone"));
  }
  const std::span<Substance> named = substances_named(field.name, state);
  std::vector<std::int64_t> wanted;
  if (!is_density) wanted.push_back(std::ssize(named));
  const flow::Domain& domain = terrain.model().domain();
  for (int axis = domain.dimensions - 1; axis >= 0; --axis) wanted.push_back(domain.axes[axis].cells);
  if (field.shape != wanted) {
    throw InputError(fmt::format("{}: the array has the shape ({}), and needs ({})", field.name,
                                 fmt::join(field.shape, ", "), fmt::join(wanted, ", ")));
  }
  for (std::size_t n = 0; n < named.size(); ++n) {
    const Range range = settle(terrain, field, n, state, scratch);
    if (!range.is_finite()) throw InputError(field.name + ": is not finite in some fluid cell");
    if (is_density && state.non_negative && range.low.value < 0) {
      throw InputError(
          fmt::format("density: is negative ({:.6g}) in some cell, which needs "
                      "density.non_negative = false from the start",
                      range.low.value));
    }
  }
}

void replace_field(const Terrain& terrain, const Replacement& field, State& state, double* scratch) {
  const std::span<Substance> named = substances_named(field.name, state);
  std::vector<double> masses;
  masses.reserve(state.substances.size());
  for (const Substance& substance : state.substances)
    masses.push_back(holding_of(terrain, state, substance, scratch).mass);
  for (std::size_t n = 0; n < named.size(); ++n) {
    const Range range = settle(terrain, field, n, state, named[n].values.data());
    named[n].low = std::min(named[n].low, range.low.value);
    named[n].high = std::max(named[n].high, range.high.value);
  }
  for (std::size_t n = 0; n < masses.size(); ++n) {
    const Holding holding = holding_of(terrain, state, state.substances[n], scratch);
    state.substances[n].budget.source.add(holding.mass - masses[n]);
    state.substances[n].budget.note_held(holding.absolute_mass);
  }
}

Value framework_of(const Terrain& terrain, const State& state) {
  Value framework;
  const flow::Domain& domain = terrain.model().domain();
  framework["the grid"] = std::vector{domain.radius, 1.0 * domain.dimensions};
  for (const flow::Axis& axis : domain.axes)
    framework["the grid"].push_back(std::vector{axis.low, axis.high, 1.0 * axis.cells});
  for (const Quantity& quantity : terrain.model().quantities)
    framework["the tracers or units"].push_back(std::vector{quantity.name, quantity.units});
  framework["density.non_negative"] = state.non_negative;
  std::vector<std::uint8_t> kinds(terrain.cells().kinds == nullptr ? 0 : terrain.cells().extent.size());
  copy_bytes(terrain.device(), kinds.data(), terrain.cells().kinds, kinds.size());
  Fingerprint hash;
  hash.coordinate("kinds", kinds);
  framework["which cells are fluid"] = hash.finish({});
  return framework;
}

}  // namespace isobit::advection
