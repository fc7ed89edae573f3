#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace isobit {

/// What to tell a user who wrote an unknown name: `did you mean "size"?`, or else the names to choose from.
std::string suggestion(std::string_view unknown, const std::vector<std::string>& known);

}  // namespace isobit
