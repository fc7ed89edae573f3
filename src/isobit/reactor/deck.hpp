#pragma once

#include <optional>
#include <string>

#include "isobit/io/value.hpp"

namespace isobit::reactor {

/// The case that a deck describes, or nothing if `text` is not a deck of a reactor program.
/// Its values are located in `file`. Throws InputError.
std::optional<Value> import_deck(const std::string& text, const std::string& file);

}  // namespace isobit::reactor
