#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isobit/io/value.hpp"

namespace isobit {

/// How the location of a value that was set this way begins.
inline constexpr std::string_view kOverrideOrigin = "--set ";

/// The value at a dotted key, added if absent. `origin` is blamed for a key that does not fit the tree.
Value& place_of(Value& tree, std::string_view key, const Location& origin);

struct Override {
  std::string key;
  Value value;
  /// What messages blame. By default, the --set option that would do the same.
  Location origin;
};

/// Sets each dotted key of a case.
void apply_overrides(Value& tree, const std::vector<Override>& overrides);

/// Applies each KEY=VALUE to a case. KEY is dotted, with [n] for an array's item; VALUE is TOML, or else
/// text.
void apply_overrides(Value& tree, const std::vector<std::string>& assignments);

}  // namespace isobit
