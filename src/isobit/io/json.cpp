#include "isobit/io/json.hpp"

#include <nlohmann/json.hpp>

namespace isobit {
namespace {

using Json = nlohmann::ordered_json;

Json exported(const Value& value) {
  Json json;
  switch (value.kind()) {
    case Value::Kind::kNothing: return json;
    case Value::Kind::kBoolean: return value.boolean();
    case Value::Kind::kInteger: return value.integer();
    case Value::Kind::kReal: return value.number();
    case Value::Kind::kText: return value.text();
    case Value::Kind::kArray:
      json = Json::array();
      for (const Value& item : value.items()) json.push_back(exported(item));
      break;
    case Value::Kind::kTable:
      json = Json::object();
      for (const Value& item : value.items()) json.emplace(value.keys()[json.size()], exported(item));
  }
  return json;
}

Value imported(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  Value value;
  if (json.is_array()) {
    value = Value::array();
    for (const Json& item : json) value.push_back(imported(item));
  } else if (json.is_object()) {
    value = Value::table();
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) value[key] = imported(item);
  }
  return value;
}

}  // namespace

std::string to_json(const Value& value) {
  // A path need not be UTF-8.
  return exported(value).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Value parse_json(const std::string& text, const std::string& file) {
  try {
    return imported(Json::parse(text));
  } catch (const Json::exception& error) {
    throw InputError({file}, std::string("not valid JSON: ") + error.what());
  }
}

}  // namespace isobit
