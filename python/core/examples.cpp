#include "isobit/examples/examples.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"

namespace isobit::python {

void bind_examples(nb::module_& module) {
  module.def("examples", [] {
    nb::dict descriptions;
    for (const Example& example : examples()) descriptions[example.name.c_str()] = example.description;
    return descriptions;
  });
  module.def("write_example", [](const std::string& name, const std::filesystem::path& folder) {
    return write_example(find_example(name), folder);
  });
}

}  // namespace isobit::python
