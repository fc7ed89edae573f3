#pragma once

#include <string>
#include <vector>

#include "isobit/io/value.hpp"

// What the importers of decks share in writing a case.
namespace isobit::reactor {

Value located(Value value, const Location& where);

/// Rows of names, the first at the top, as the text of a map.
std::string map_text(const std::vector<std::string>& names, std::size_t columns);

/// Sets `map`, or `maps` and `layers`, from the names of each layer's regions with the top row first.
void set_maps(const std::vector<std::vector<std::string>>& layers, std::size_t columns, Value& geometry);

}  // namespace isobit::reactor
