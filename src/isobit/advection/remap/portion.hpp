#pragma once

#include <array>

#include "isobit/advection/remap/sweep.hpp"

namespace isobit::advection {

/// Some of the cells that a sweep moves. Each range runs from its first number up to its second.
struct Portion {
  std::array<int, 2> lines{};  ///< as `numbered_line` counts them
  std::array<int, 2> cells{};  ///< along each of those

  static Portion all_of(const Lines& lines) {
    return {{0, static_cast<int>(lines.plane().size())}, {lines.skipped[0], lines.count - lines.skipped[1]}};
  }
  int line_count() const { return lines[1] - lines[0]; }
  int cell_count() const { return cells[1] - cells[0]; }
};

}  // namespace isobit::advection
