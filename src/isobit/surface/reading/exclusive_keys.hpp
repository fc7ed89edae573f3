#pragma once

#include <string>
#include <vector>

#include "isobit/io/setting.hpp"

namespace isobit::surface {

/// Blames the first of `others` that a table has beside the key `kept`.
inline void refuse_beside(const Setting& table, const std::string& kept,
                          const std::vector<std::string>& others) {
  for (const std::string& key : others) {
    if (table.has(key)) table[key].fail("cannot stand beside `" + kept + "`; keep one of them");
  }
}

}  // namespace isobit::surface
