#pragma once

#include <algorithm>

namespace isobit::reactor {

/// Moves a history that has the newest first on by one. The oldest slot comes to the front, to be written
/// over.
template <class Slots>
void age(Slots& slots) {
  std::rotate(slots.begin(), slots.end() - 1, slots.end());
}

}  // namespace isobit::reactor
