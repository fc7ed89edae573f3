#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "isobit/io/parameters.hpp"
#include "isobit/io/toml.hpp"

namespace isobit {
namespace {

using Kind = Value::Kind;

std::string quoted(const std::string& text, bool keep_lines) {
  std::string escaped;
  for (const char character : text) {
    const auto code = static_cast<unsigned char>(character);
    if (character == '"' || character == '\\') escaped += '\\';
    if ((code < 0x20 || code == 0x7F) && !(keep_lines && character == '\n')) {
      escaped += fmt::format("\\u{:04X}", code);
    } else {
      escaped += character;
    }
  }
  return keep_lines ? "\"\"\"\n" + escaped + "\"\"\"" : '"' + escaped + '"';
}

std::string key_text(const std::string& key) {
  const bool bare =
      !key.empty() && std::ranges::all_of(key, [](char c) { return is_name_character(c) || c == '-'; });
  return bare ? key : quoted(key, false);
}

std::string inline_text(const Value& value) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    if (value.items()[index].kind() == Kind::kNothing) continue;
    const std::string key = value.kind() == Kind::kTable ? key_text(value.keys()[index]) + " = " : "";
    parts.push_back(key + inline_text(value.items()[index]));
  }
  switch (value.kind()) {
    case Kind::kBoolean: return value.boolean() ? "true" : "false";
    case Kind::kInteger: return std::to_string(value.integer());
    case Kind::kText: return quoted(value.text(), value.text().find('\n') != std::string::npos);
    case Kind::kTable: return fmt::format("{{ {} }}", fmt::join(parts, ", "));
    case Kind::kReal: {
      const std::string digits = fmt::format("{}", value.number());
      return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
    }
    default: break;
  }
  constexpr std::size_t kWidestLine = 100;
  const std::string line = fmt::format("[{}]", fmt::join(parts, ", "));
  const bool nested = !parts.empty() && value.items()[0].kind() == Kind::kArray;
  return nested && line.size() > kWidestLine ? fmt::format("[\n  {},\n]", fmt::join(parts, ",\n  ")) : line;
}

bool is_table(const Value& value) { return value.kind() == Kind::kTable; }

bool has_own_header(const Value& value) {
  return is_table(value) || (!value.items().empty() && std::ranges::all_of(value.items(), is_table));
}

void write_table(const Value& table, const std::string& prefix, std::string& text) {
  for (std::size_t index = 0; index < table.keys().size(); ++index) {
    const Value& value = table.items()[index];
    if (value.kind() == Kind::kNothing || has_own_header(value)) continue;
    text += fmt::format("{} = {}\n", key_text(table.keys()[index]), inline_text(value));
  }
  for (std::size_t index = 0; index < table.keys().size(); ++index) {
    const Value& value = table.items()[index];
    const std::string key = prefix + key_text(table.keys()[index]);
    if (is_table(value)) {
      const bool implied = !value.items().empty() && std::ranges::all_of(value.items(), has_own_header);
      if (!implied) text += fmt::format("\n[{}]\n", key);
      write_table(value, key + ".", text);
    } else if (has_own_header(value)) {
      for (const Value& item : value.items()) {
        text += fmt::format("\n[[{}]]\n", key);
        write_table(item, key + ".", text);
      }
    }
  }
}

}  // namespace

std::string to_toml(const Value& table) {
  std::string text;
  write_table(table, "", text);
  return text;
}

}  // namespace isobit
