#include <fmt/format.h>

#include <array>
#include <map>

#include "isobit/diagnose/compare/file_pair.hpp"
#include "isobit/io/json.hpp"
#include "isobit/io/leaves.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"

namespace isobit::diagnose {
namespace {

// What both sides hold under each dotted key; null where one has nothing.
using Leaves = std::map<std::string, std::array<const Value*, 2>>;

Leaves leaves_of(const Value& left, const Value& right) {
  Leaves leaves;
  for_each_leaf(left, [&](const std::string& key, const Value& leaf) { leaves[key][0] = &leaf; });
  for_each_leaf(right, [&](const std::string& key, const Value& leaf) { leaves[key][1] = &leaf; });
  return leaves;
}

std::string as_text(const Value* value) { return value == nullptr ? "not set" : leaf_text(*value); }

void add_setting(const FilePair& pair, const std::string& key, const std::string& left,
                 const std::string& right) {
  const std::string folder = std::filesystem::path(pair.name).parent_path();
  if (left != right)
    pair.comparison.settings.push_back({folder.empty() ? key : folder + ": " + key, left, right});
}

void add_results(ArrayComparison& result, const Value& left, const Value& right) {
  Tally& tally = result.tally;
  if (left.items().size() != right.items().size()) {
    result.mismatch = fmt::format("{} items against {}", left.items().size(), right.items().size());
  } else if (!left.items().empty()) {
    for (std::size_t i = 0; i < left.items().size(); ++i)
      add_results(result, left.items()[i], right.items()[i]);
  } else if (left.is_number() && right.is_number()) {
    tally.add_reals(tally.count, 0, left.number(), right.number());
  } else {
    tally.add_texts(tally.count, 0, as_text(&left), as_text(&right));
  }
}

std::string attribute_text(const ArrayFile& file, const std::string& name) {
  const Attribute* attribute = file.attribute(name);
  return attribute != nullptr ? attribute->text() : "";
}

}  // namespace

bool is_run(const ArrayFile& file) {
  return !attribute_text(file, "isobit_version").empty() && !attribute_text(file, "results").empty();
}

void compare_runs(const FilePair& pair, const ArrayFile& left, const ArrayFile& right) {
  pair.comparison.are_isobit_runs = true;
  const Value left_case = parse_toml(attribute_text(left, "case"), pair.left);
  const Value right_case = parse_toml(attribute_text(right, "case"), pair.right);
  for (const auto& [key, sides] : leaves_of(left_case, right_case))
    add_setting(pair, key, as_text(sides[0]), as_text(sides[1]));
  add_setting(pair, "isobit_version", attribute_text(left, "isobit_version"),
              attribute_text(right, "isobit_version"));

  const Value left_results = parse_json(attribute_text(left, "results"), pair.left);
  const Value right_results = parse_json(attribute_text(right, "results"), pair.right);
  for (const auto& [key, sides] : leaves_of(left_results, right_results)) {
    const std::string name = "results." + key;
    if (sides[0] == nullptr || sides[1] == nullptr) {
      pair.add_one_sided(name, sides[0] != nullptr);
      continue;
    }
    ArrayComparison& result = pair.add(name);
    add_results(result, *sides[0], *sides[1]);
    result.shape = sides[0]->items().empty() ? Shape{} : Shape{result.tally.count};
  }
}

void compare_summaries(const FilePair& pair) {
  const Value left = parse_json(read_text_file(pair.left), pair.left);
  const Value right = parse_json(read_text_file(pair.right), pair.right);
  for (const char* key : {"device", "device_name", "threads"})
    add_setting(pair, key, as_text(left.find(key)), as_text(right.find(key)));
}

}  // namespace isobit::diagnose
