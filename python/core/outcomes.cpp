#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "isobit/diagnose/compare/compare.hpp"
#include "isobit/run/simulation.hpp"

namespace isobit::python {
namespace {

// Numbers become a read-only view that keeps `owner` alive, and texts a flat list.
nb::object view_of(const Records::Values& values, const std::vector<std::size_t>& shape, nb::handle owner) {
  return std::visit(
      [&]<class T>(std::span<const T> all) {
        if constexpr (std::is_arithmetic_v<T>) {
          return nb::cast(nb::ndarray<nb::numpy, const T>(all.data(), shape.size(), shape.data(), owner));
        } else {
          return nb::cast(std::vector<T>(all.begin(), all.end()));
        }
      },
      values.view());
}

nb::dict arrays_of(nb::handle_t<Outcome> owner) {
  const nb::dict arrays;
  for (const auto& [name, array] : nb::cast<const Outcome&>(owner).records.arrays()) {
    std::vector<std::string> dimensions;
    dimensions.reserve(array.layout.dimensions.size());
    for (const Dimension& dimension : array.layout.dimensions) dimensions.push_back(dimension.name);
    arrays[nb::cast(name)] = nb::make_tuple(view_of(array.values, array.shape(), owner), array.shape(),
                                            dimensions, array.layout.units, array.layout.description);
  }
  return arrays;
}

nb::dict tables_of(nb::handle_t<Outcome> owner) {
  const nb::dict tables;
  for (const auto& [name, table] : nb::cast<const Outcome&>(owner).records.tables()) {
    const nb::dict columns;
    for (const auto& [heading, values] : table)
      columns[nb::cast(heading)] = view_of(values, {values.size()}, owner);
    tables[nb::cast(name)] = columns;
  }
  return tables;
}

nb::tuple compare(const std::filesystem::path& left, const std::filesystem::path& right,
                  std::optional<double> ulps, std::optional<double> relative, std::optional<double> absolute,
                  std::optional<double> of_scale, std::vector<std::string> ignored) {
  diagnose::CompareOptions options{.ignored = std::move(ignored)};
  options.tolerance.ulps = ulps;
  options.tolerance.relative = relative;
  options.tolerance.absolute = absolute;
  options.tolerance.of_scale = of_scale;
  const diagnose::Comparison comparison = unlocked([&] { return diagnose::compare(left, right, options); });
  return nb::make_tuple(comparison.equal(), comparison.passes(), to_object(to_text(comparison)),
                        to_object(diagnose::to_value(comparison)));
}

}  // namespace

void bind_outcomes(nb::module_& module) {
  nb::class_<Outcome>(module, "Outcome")
      .def("arrays", arrays_of)
      .def("tables", tables_of)
      .def("summary", [](const Outcome& outcome) { return to_object(outcome.summary); })
      .def("case", [](const Outcome& outcome) { return to_object(outcome.resolved_case); })
      .def("save",
           [](const Outcome& outcome, const std::filesystem::path& folder, bool overwrite, nb::handle tree) {
             const Value resolved = python::to_value(tree);
             unlocked([&] { outcome.save(folder, overwrite, resolved); });
           });
  module.def("compare", compare, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg());
}

}  // namespace isobit::python
