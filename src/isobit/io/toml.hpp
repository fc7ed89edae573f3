#pragma once

#include <string>
#include <string_view>

#include "isobit/io/value.hpp"

namespace isobit {

/// A TOML document as a table whose values know their line in `file`. Throws InputError.
Value parse_toml(std::string_view text, const std::string& file);

/// A table as a case file, in its own order, that parses back to the same values.
std::string to_toml(const Value& table);

}  // namespace isobit
