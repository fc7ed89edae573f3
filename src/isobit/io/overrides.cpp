#include "isobit/io/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/leaves.hpp"
#include "isobit/io/parameters.hpp"
#include "isobit/io/toml.hpp"
#include "isobit/io/words.hpp"

namespace isobit {
namespace {

Location origin_of(std::string_view assignment) {
  // Each item of a long list holds a copy.
  constexpr std::size_t kLongest = 200;
  return {fmt::format("{}{:.{}}{}", kOverrideOrigin, assignment, kLongest,
                      assignment.size() > kLongest ? "..." : "")};
}

void relocate(Value& value, const Location& origin) {
  value.location = origin;
  for (std::size_t index = 0; index < value.items().size(); ++index) relocate(value.item(index), origin);
}

Value parse_value(std::string_view text, const Location& origin) {
  if (text.empty()) throw InputError(origin, "the value is missing; write KEY=VALUE");
  try {
    return parse_toml(fmt::format("value = {}", text), origin.file).at("value");
  } catch (const InputError&) {
    if (std::string_view("[{\"'").find(text[0]) == std::string_view::npos) return text;
    throw InputError(origin, "the value is not valid TOML; close its brackets, and quote words inside them");
  }
}

// Takes the first name off a dotted key.
std::string_view take_name(std::string_view& key, const Location& origin) {
  const bool in_quotes = key.starts_with('"');
  const std::size_t end = in_quotes ? key.find('"', 1) : std::min(key.size(), key.find_first_of(".["));
  if (end == 0 || end == std::string_view::npos)
    throw InputError(origin, "write the key as in run.time or grid.size[0]");
  const std::string_view name = in_quotes ? key.substr(1, end - 1) : key.substr(0, end);
  key.remove_prefix(in_quotes ? end + 1 : end);
  return name;
}

// Takes the first [n] off a key.
Value& take_item(Value& array, std::string_view& key, const Location& origin) {
  if (array.kind() != Value::Kind::kArray)
    throw InputError(origin, "[n] follows something that is not an array in the case");
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(key.data() + 1, key.data() + key.size(), index);
  key.remove_prefix(end - key.data());
  if (error != std::errc() || !key.starts_with(']') || index >= array.items().size()) {
    throw InputError(origin, fmt::format("the array has {} items, counted from [0]", array.items().size()));
  }
  key.remove_prefix(1);
  return array.item(index);
}

bool mentions(const Value& value, const std::string& name) {
  const std::string& text = value.text();
  for (std::size_t at = text.find(name); at < text.size(); at = text.find(name, at + 1)) {
    if ((at == 0 || !is_name_character(text[at - 1])) && !is_name_character(text[at + name.size()]))
      return true;
  }
  return std::ranges::any_of(value.items(), [&](const Value& item) { return mentions(item, name); });
}

std::vector<std::string> parameter_names(const Value& tree) {
  const Value* parameters = tree.find("parameters");
  return parameters != nullptr ? parameters->keys() : std::vector<std::string>();
}

}  // namespace

Value& place_of(Value& tree, std::string_view key, const Location& origin) {
  Value* place = &tree;
  while (true) {
    if (place->kind() == Value::Kind::kNothing) place->location = origin;
    const std::string_view name = take_name(key, origin);
    if (place->kind() != Value::Kind::kNothing && place->kind() != Value::Kind::kTable) {
      const bool is_array = place->kind() == Value::Kind::kArray;
      throw InputError(origin, fmt::format("\"{}\" follows {}", name,
                                           is_array ? "an array; pick an item first, as in [0]"
                                                    : "a value that has no keys"));
    }
    place = &(*place)[name];
    while (key.starts_with('[')) place = &take_item(*place, key, origin);
    if (key.empty()) return *place;
    if (key.starts_with('.')) key.remove_prefix(1);
  }
}

void apply_overrides(Value& tree, const std::vector<std::string>& assignments) {
  std::vector<Override> overrides;
  for (const std::string_view assignment : assignments) {
    const Location origin = origin_of(assignment);
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) throw InputError(origin, "write KEY=VALUE, as in run.time=10");
    overrides.push_back({std::string(trimmed(assignment.substr(0, equals))),
                         parse_value(trimmed(assignment.substr(equals + 1)), origin), origin});
  }
  apply_overrides(tree, overrides);
}

void apply_overrides(Value& tree, const std::vector<Override>& overrides) {
  const std::vector<std::string> known = parameter_names(tree);
  for (const Override& given : overrides) {
    const Location origin =
        given.origin.file.empty() ? origin_of(given.key + "=" + leaf_text(given.value)) : given.origin;
    Value value = given.value;
    relocate(value, origin);
    place_of(tree, given.key, origin) = std::move(value);
  }
  // A misspelt parameter would otherwise be taken as a new one, and change nothing.
  for (const std::string& name : parameter_names(tree)) {
    if (std::ranges::count(known, name) == 0 && !mentions(tree, name)) {
      throw InputError(tree.at("parameters").at(name).location,
                       fmt::format("the case has no parameter \"{}\"; {}", name, suggestion(name, known)));
    }
  }
}

}  // namespace isobit
