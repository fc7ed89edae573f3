#pragma once

#include <string>

#include "isobit/io/value.hpp"

namespace isobit::reactor {

Value import_komodo(const std::string& text, const std::string& file);
Value import_citation(const std::string& text, const std::string& file);

}  // namespace isobit::reactor
