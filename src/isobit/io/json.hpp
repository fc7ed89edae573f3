#pragma once

#include <string>

#include "isobit/io/value.hpp"

namespace isobit {

/// Indented, in the value's own order, with numbers that read back to the same bits.
std::string to_json(const Value& value);

/// Throws InputError that names `file`.
Value parse_json(const std::string& text, const std::string& file);

}  // namespace isobit
