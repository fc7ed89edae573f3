#pragma once

#include <string>
#include <string_view>

#include "isobit/diagnose/compare/tally.hpp"

namespace isobit::diagnose {

/// A number, a word, or a table's cell.
struct Token {
  std::string text;
  bool is_number = false;
  double value = 0;
};

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Reads a number at the start of `text` as C, Python or Fortran prints it. Returns its length, or 0.
std::size_t parse_number(std::string_view text, double& value);

/// The significant digits that a number is written with; 0 for a whole or hexadecimal one, which is exact.
int rounded_digits(const Token& number);

/// Adds two tokens, as numbers if both are.
void add_tokens(Tally& tally, std::int64_t line, int column, const Token& left, const Token& right);

}  // namespace isobit::diagnose
