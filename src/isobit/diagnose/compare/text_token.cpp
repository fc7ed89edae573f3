#include "isobit/diagnose/compare/text_token.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace isobit::diagnose {
namespace {

constexpr std::string_view kDigits = "0123456789";

std::size_t parse_unsigned(std::string_view text, double& value,
                           std::chars_format format = std::chars_format::general) {
  if (text.starts_with('-')) return 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format);
  return error == std::errc() ? end - text.data() : 0;
}

// Fortran writes 1.5D+10, and drops the letter from an exponent of three digits: 1.5-100.
std::size_t with_fortran_exponent(std::string_view text, std::size_t length, double& value) {
  const std::string_view rest = text.substr(length);
  const bool lettered = rest[0] == 'D' || rest[0] == 'd';
  const bool bare = (rest[0] == '+' || rest[0] == '-') && rest.size() == 4 &&
                    rest.find_first_not_of(kDigits, 1) == std::string_view::npos;
  if (!(lettered || bare) || text.find('.') >= length) return length;
  const std::string plain =
      std::string(text.substr(0, length)).append("e").append(rest.substr(lettered ? 1 : 0));
  double whole = 0;
  const std::size_t longer = parse_unsigned(plain, whole);
  if (longer <= length) return length;
  value = whole;
  return lettered ? longer : longer - 1;
}

// Without its sign and leading zeros; nothing if it is not a plain integer.
std::string_view integer_digits(std::string_view text) {
  if (text.find_first_not_of(kDigits, 1) != std::string_view::npos || text[0] == '.') return {};
  return text.substr(std::min(text.find_first_not_of("+-0"), text.size() - 1));
}

}  // namespace

std::size_t parse_number(std::string_view text, double& value) {
  constexpr std::string_view kMinus = "\u2212";
  const bool negative = text.starts_with('-') || text.starts_with(kMinus);
  const std::size_t sign = text.starts_with(kMinus)            ? kMinus.size()
                           : negative || text.starts_with('+') ? 1
                                                               : 0;
  text.remove_prefix(sign);
  std::size_t length = 0;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    // Without an exponent it is a bit pattern or a hash, which a double would round.
    if (text.find_first_of("pP") != std::string_view::npos)
      length = parse_unsigned(text.substr(2), value, std::chars_format::hex);
    length += length > 0 ? 2 : 0;
  } else {
    length = parse_unsigned(text, value);
    if (length > 0 && length < text.size())
      length = std::isfinite(value) ? with_fortran_exponent(text, length, value) : 0;  // as in "info"
  }
  if (negative) value = -value;
  return length > 0 ? sign + length : 0;
}

int rounded_digits(const Token& number) {
  if (!integer_digits(number.text).empty() || number.text.find_first_of("xXnN") != std::string::npos)
    return 0;
  const std::string_view mantissa =
      std::string_view(number.text).substr(0, number.text.find_first_of("eEdD"));
  return static_cast<int>(std::ranges::count_if(
      mantissa.substr(std::min(mantissa.find_first_of("123456789"), mantissa.size())), is_digit));
}

void add_tokens(Tally& tally, std::int64_t line, int column, const Token& left, const Token& right) {
  if (!left.is_number || !right.is_number) return tally.add_texts(line, column, left.text, right.text);
  if (std::abs(left.value) >= 0x1p53 && left.text != right.text) {
    const std::string_view a = integer_digits(left.text);
    const std::string_view b = integer_digits(right.text);
    // Seeds and counters, whose last digits a double would lose.
    if (!a.empty() && !b.empty() && a != b && std::max(a.size(), b.size()) <= 20)
      return tally.add_texts(line, column, left.text, right.text);
  }
  tally.add_reals(line, column, left.value, right.value);
}

}  // namespace isobit::diagnose
