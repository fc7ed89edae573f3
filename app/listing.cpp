#include "listing.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace isobit::app {
namespace {

using Lines = std::vector<std::pair<std::string, std::string>>;

// Nothing for what is absent or too long for a line.
std::string short_text(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kBoolean: return value.boolean() ? "yes" : "no";
    case Value::Kind::kInteger: return std::to_string(value.integer());
    case Value::Kind::kReal: return fmt::format("{:.7g}", value.number());
    case Value::Kind::kText: return value.text();
    case Value::Kind::kArray: break;
    default: return "";
  }
  constexpr std::size_t kWidest = 100;
  std::string line;
  for (const Value& item : value.items()) {
    if (!item.items().empty() || line.size() > kWidest) return "";
    line += (line.empty() ? "" : ", ") + short_text(item);
  }
  return line;
}

void collect(const Value& value, const std::string& key, Lines& lines) {
  const Value* error = value.find("error");
  if (const Value* mean = value.find("value");
      mean != nullptr && error != nullptr && value.keys().size() == 2) {
    lines.emplace_back(
        key, short_text(*mean) + (error->is_number() ? fmt::format(" +- {:.2g}", error->number()) : ""));
  } else if (value.kind() == Value::Kind::kTable) {
    const std::string prefix = key.empty() ? "" : key + ".";
    for (const std::string& name : value.keys()) collect(value.at(name), prefix + name, lines);
  } else if (std::string text = short_text(value); !text.empty()) {
    lines.emplace_back(key, std::move(text));
  }
}

}  // namespace

std::string to_listing(const Value& table) {
  Lines lines;
  collect(table, "", lines);
  std::size_t width = 0;
  for (const auto& [key, text] : lines) width = std::max(width, key.size());
  std::string listing;
  for (const auto& [key, text] : lines) listing += fmt::format("{:{}}  {}\n", key, width, text);
  return listing;
}

}  // namespace isobit::app
