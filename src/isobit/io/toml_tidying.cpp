#include "isobit/io/toml_tidying.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "isobit/compute/errors.hpp"
#include "isobit/io/words.hpp"

namespace isobit {
namespace {

constexpr std::string_view kMarks = " \t\n#\"'=,[]{}";
// toml++ limits the nesting of brackets, but overflows the stack on that of dotted keys.
constexpr int kMostKeyParts = 32;
// Each takes some 300 bytes.
constexpr int kMostValues = 10'000'000;

std::size_t string_length(std::string_view text) {
  const char quote = text[0];
  const std::string ending(text.starts_with(std::string(3, quote)) ? 3 : 1, quote);
  for (std::size_t at = ending.size(); at < text.size(); at += quote == '"' && text[at] == '\\' ? 2 : 1) {
    if (text.substr(at).starts_with(ending))
      return ending.size() == 1 ? at + 1 : text.find_first_not_of(quote, at);
  }
  return text.size();
}

std::string_view first_token(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return text.substr(0, string_length(text));
  return text.substr(0, std::max<std::size_t>(text.find_first_of(text[0] == '#' ? "\n" : kMarks), 1));
}

std::string tidied_value(std::string_view word) {
  // Fortran would also take a range such as 1.5-3 for a number.
  const std::size_t sign = word.find_first_of("+-", 1);
  const std::size_t exponent = word.find_first_of("dDeE");
  const bool is_real = exponent != std::string_view::npos || word.find('.') != std::string_view::npos;
  const bool is_plain = sign == std::string_view::npos || sign == exponent + 1;
  const std::optional<double> number = is_real && is_plain ? fortran_number(word) : std::nullopt;
  return number ? fmt::format("{:.16e}", *number) : std::string(word);
}

}  // namespace

std::string tidied_toml(std::string_view text, const std::string& file) {
  const std::string whole = fmt::format("{}\n", fmt::join(lines_of(text), "\n"));
  std::string tidy;
  std::string open;  // the brackets of the arrays and inline tables that have begun
  bool awaits_value = false;
  std::ptrdiff_t dots = 0;
  int values = 0;
  const auto refuse = [&](const std::string& message) {
    throw InputError({file, static_cast<int>(std::ranges::count(tidy, '\n')) + 1}, message);
  };
  for (std::string_view rest = whole; !rest.empty();) {
    const std::string_view token = first_token(rest);
    rest.remove_prefix(token.size());
    const char mark = token[0];
    if (mark == '#') continue;
    const bool is_word = kMarks.find(mark) == std::string_view::npos;
    tidy += is_word && awaits_value ? tidied_value(token) : token;
    if (is_word && !awaits_value) dots += std::ranges::count(token, '.');
    if (dots >= kMostKeyParts) refuse(fmt::format("a dotted key may have {} parts at most", kMostKeyParts));
    if ((mark == '=' || mark == ',') && ++values > kMostValues)
      refuse(fmt::format("a case may have {} values at most", kMostValues));
    if (mark == '=' || mark == '\n') dots = 0;
    if (awaits_value && (mark == '[' || mark == '{')) open += mark;
    if (!open.empty() && (mark == ']' || mark == '}')) open.pop_back();
    if (mark != ' ' && mark != '\t') awaits_value = mark == '=' || open.ends_with('[');
  }
  return tidy;
}

}  // namespace isobit
