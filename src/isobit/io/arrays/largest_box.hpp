#pragma once

#include <algorithm>
#include <vector>

namespace isobit {

template <class Index>
struct ArrayBox {
  std::vector<Index> corner;
  std::vector<Index> size;
  Index volume = 1;
};

/// The largest box of an array that starts at the row-major position `first`, and holds only the `count`
/// values from there on, or fewer. `count` is positive.
template <class Index>
ArrayBox<Index> largest_box(const std::vector<Index>& shape, Index first, Index count) {
  ArrayBox<Index> box{std::vector<Index>(shape.size()), std::vector<Index>(shape.size(), 1)};
  bool whole_so_far = true;
  for (std::size_t axis = shape.size(); axis-- > 0; first /= shape[axis]) {
    box.corner[axis] = first % shape[axis];
    if (!whole_so_far) continue;
    box.size[axis] = std::min(shape[axis] - box.corner[axis], count / box.volume);
    box.volume *= box.size[axis];
    whole_so_far = box.size[axis] == shape[axis];
  }
  return box;
}

}  // namespace isobit
