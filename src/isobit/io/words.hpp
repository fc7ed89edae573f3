#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isobit {

/// The lines of a text without their ends, and without a byte-order mark.
std::vector<std::string_view> lines_of(std::string_view text);

std::vector<std::string_view> words_of(std::string_view line, std::string_view separators = " \t\r");

/// Without blanks, tabs and line ends at either end.
std::string_view trimmed(std::string_view text);

/// Only the letters A to Z change, whatever the locale.
std::string lower_case(std::string text);

/// A finite number as Fortran reads it: 1.5, +1.5e3, 1.5D3 or 1.5+3.
std::optional<double> fortran_number(std::string_view word);

}  // namespace isobit
