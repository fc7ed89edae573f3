#include "isobit/io/leaves.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace isobit {
namespace {

void walk(const Value& value, const std::string& key,
          const std::function<void(const std::string&, const Value&)>& visit) {
  const bool holds_tables = value.kind() == Value::Kind::kArray && !value.items().empty() &&
                            value.items()[0].kind() == Value::Kind::kTable;
  if (value.kind() != Value::Kind::kTable && !holds_tables) return visit(key, value);
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    walk(value.items()[index],
         holds_tables ? fmt::format("{}[{}]", key, index)
                      : key + (key.empty() ? "" : ".") + value.keys()[index],
         visit);
  }
}

}  // namespace

void for_each_leaf(const Value& tree, const std::function<void(const std::string&, const Value&)>& visit) {
  walk(tree, "", visit);
}

std::string leaf_text(const Value& leaf) {
  switch (leaf.kind()) {
    case Value::Kind::kBoolean: return leaf.boolean() ? "true" : "false";
    case Value::Kind::kInteger: return std::to_string(leaf.integer());
    case Value::Kind::kReal: return fmt::format("{}", leaf.number());
    case Value::Kind::kText: return leaf.text();
    case Value::Kind::kNothing: return "null";
    default: break;
  }
  std::vector<std::string> items;
  for (const Value& item : leaf.items())
    items.push_back((leaf.keys().empty() ? "" : leaf.keys()[items.size()] + " = ") + leaf_text(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace isobit
