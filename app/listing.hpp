#pragma once

#include <string>

#include "isobit/io/value.hpp"

namespace isobit::app {

/// A table for reading at a terminal: a line for each dotted key, without the long arrays.
std::string to_listing(const Value& table);

}  // namespace isobit::app
