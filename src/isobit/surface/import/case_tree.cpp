#include "isobit/surface/import/case_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "isobit/io/parameters.hpp"
#include "isobit/io/toml.hpp"

namespace isobit::surface {

Value located(Value value, const Location& where) {
  value.location = where;
  return value;
}

std::string checked_text(std::string_view word, const Location& where) {
  constexpr std::size_t kLongest = 1000;
  if (word.size() > kLongest)
    throw InputError(where, fmt::format("a name may have {} characters at most", kLongest));
  const auto is_ascii = [](char character) { return character >= ' ' && character <= '~'; };
  std::string text(word);
  if (std::ranges::all_of(text, is_ascii)) return text;
  std::string shown = text;
  std::ranges::replace_if(shown, std::not_fn(is_ascii), '?');
  try {
    // What a literal string of TOML can hold is printable UTF-8.
    std::string literal = text;
    std::ranges::replace(literal, '\'', ' ');
    parse_toml("name = '" + literal + "'", where.file);
  } catch (const InputError&) {
    throw InputError(where,
                     fmt::format("\"{}\" is not printable text in UTF-8; save the file as UTF-8", shown));
  }
  return text;
}

std::string Names::unique(const std::string& name, std::string_view joint) {
  std::string free = name;
  int& number = last_numbers_.try_emplace(name, 1).first->second;
  while (!taken_.insert(free).second) free = fmt::format("{}{}{}", name, joint, ++number);
  return free;
}

std::string Names::for_equations(std::string_view name) {
  std::string plain(name);
  std::ranges::replace_if(
      plain, [](char letter) { return std::string_view(" *<>+?").find(letter) != std::string_view::npos; },
      '_');
  for (std::size_t at = 0; (at = plain.find("(g)", at)) != std::string::npos;) plain.replace(at, 3, "_g");
  if (plain.find('.') == 1) plain[1] = '_';
  // Leading digits would be a coefficient.
  const std::size_t digits = plain.find_first_not_of("0123456789");
  if (digits == std::string::npos || (digits > 0 && plain[digits] != '-')) plain.insert(0, "_");
  return unique(plain);
}

std::string Names::for_formulas(std::string_view name) {
  std::string plain(name);
  std::ranges::replace_if(plain, std::not_fn(is_name_character), '_');
  return unique(plain);
}

}  // namespace isobit::surface
