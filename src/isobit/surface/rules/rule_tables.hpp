#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include "isobit/surface/rules/rule.hpp"
#include "isobit/surface/rules/site_map.hpp"

namespace isobit::surface {

/// A Program laid out for Rules, in one block that can be copied to a GPU's shared memory.
struct RuleTables {
  RuleIndex index;
  std::vector<std::byte> bytes;

  RuleTables(const Program& program, int species, const SiteMap& map);

  /// Adds a table to the block, and returns where it starts.
  template <class T>
  int append(const std::vector<T>& table) {
    const std::size_t start = bytes.size();
    bytes.resize((start + table.size() * sizeof(T) + 15) / 16 * 16);
    if (!table.empty()) std::memcpy(bytes.data() + start, table.data(), table.size() * sizeof(T));
    index.bytes = static_cast<int>(bytes.size());
    return static_cast<int>(start);
  }
};

}  // namespace isobit::surface
