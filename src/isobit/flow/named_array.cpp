#include "isobit/flow/named_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "isobit/flow/units.hpp"
#include "isobit/formula/suggestion.hpp"

namespace isobit::flow {
namespace {

std::unique_ptr<ArrayFile> open_file(const Setting& path) {
  const std::filesystem::path name = path.path();
  try {
    return open_array_file(name);
  } catch (const InputError& error) {
    path.fail(error.what());
  }
}

const ArrayInfo* find_array(const ArrayFile& file, const Setting& table,
                            const std::vector<std::string>& usual_names) {
  const auto is_usual = [&](const std::string& name) { return std::ranges::count(usual_names, name) > 0; };
  std::vector<std::string> names;
  std::vector<const ArrayInfo*> likely;
  for (const ArrayInfo& array : file.arrays()) {
    if (!array.type.is_number()) continue;
    names.push_back(array.name);
    if (file.arrays().size() == 1 || is_usual(folded(array.name)) ||
        is_usual(text_attribute(&array, "standard_name"))) {
      likely.push_back(&array);
    }
  }
  if (names.empty()) table["file"].fail("holds no array of real numbers");
  if (const auto variable = table.find("variable")) {
    const ArrayInfo* array = file.find(variable->text());
    if (array != nullptr && array->type.is_number()) return array;
    variable->fail("the file has no such array of numbers; " + suggestion(variable->text(), names));
  }
  if (likely.size() == 1) return likely.front();
  names.resize(std::min<std::size_t>(names.size(), 30));
  table.fail(fmt::format("say which array to read, with variable = \"NAME\"; the file has {}",
                         fmt::join(names, ", ")));
}

}  // namespace

NamedArray open_named_array(const Setting& table, const std::vector<std::string>& usual_names) {
  std::unique_ptr<ArrayFile> file = open_file(table["file"]);
  const ArrayInfo* array = find_array(*file, table, usual_names);
  if (array->size() == 0) table.fail(fmt::format("the array \"{}\" is empty", array->name));
  return {std::move(file), array};
}

std::string text_attribute(const ArrayInfo* array, std::string_view key) {
  const Attribute* attribute = array != nullptr ? array->attribute(key) : nullptr;
  return attribute != nullptr ? folded(attribute->text()) : "";
}

}  // namespace isobit::flow
