#pragma once

#include <cstddef>
#include <vector>

#include "isobit/surface/rules/rule.hpp"

namespace isobit::surface {

/// A Program laid out for Rules, in one block that can be copied to a GPU's shared memory.
struct RuleTables {
  RuleIndex index;
  std::vector<std::byte> bytes;

  /// For sites that lie `strides` apart along each axis.
  RuleTables(const Program& program, int species, const Cell& strides);
  Rules rules() const { return {bytes.data(), index}; }
};

}  // namespace isobit::surface
