#include <toml++/toml.h>

#include <algorithm>

#include "isobit/io/toml.hpp"
#include "isobit/io/toml_tidying.hpp"

namespace isobit {
namespace {

Value converted(const toml::node& node, const std::string& file);

Value converted_table(const toml::table& table, const std::string& file) {
  constexpr std::size_t kMostKeys = 20'000;
  if (table.size() > kMostKeys) {
    throw InputError({file, static_cast<int>(table.source().begin.line)},
                     "this table has " + std::to_string(table.size()) + " keys, and the most is " +
                         std::to_string(kMostKeys));
  }
  // toml++ sorts by key, and users mean the order that they wrote.
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(&key, &node);
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return a.first->source().begin < b.first->source().begin;
  });
  Value value = Value::table();
  for (const auto& [key, node] : entries) value[key->str()] = converted(*node, file);
  return value;
}

Value converted(const toml::node& node, const std::string& file) {
  Location location{file, static_cast<int>(node.source().begin.line)};
  Value value;
  if (const auto* table = node.as_table()) {
    value = converted_table(*table, file);
  } else if (const auto* array = node.as_array()) {
    value = Value::array();
    for (const toml::node& item : *array) value.push_back(converted(item, file));
  } else if (const auto* text = node.as_string()) {
    value = text->get();
    // A line break straight after the opening quotes is not part of the text.
    const auto lines = static_cast<int>(node.source().end.line - node.source().begin.line);
    if (lines > std::ranges::count(text->get(), '\n')) ++location.line;
  } else if (const auto* integer = node.as_integer()) {
    value = integer->get();
  } else if (const auto* real = node.as_floating_point()) {
    value = real->get();
  } else if (const auto* boolean = node.as_boolean()) {
    value = boolean->get();
  } else {
    throw InputError(location, "a date or time is not a value of any setting; put it in quotes");
  }
  value.location = location;
  return value;
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& file) {
  try {
    Value tree = converted(toml::parse(tidied_toml(text, file)), file);
    tree.location.line = 0;
    return tree;
  } catch (const toml::parse_error& error) {
    throw InputError({file, static_cast<int>(error.source().begin.line)},
                     "not valid TOML in UTF-8: " + std::string(error.description()));
  }
}

}  // namespace isobit
