#include "isobit/diagnose/compare/pieces.hpp"

#include <algorithm>

namespace isobit::diagnose {

Shape piece_shape(const Shape& shape, const ArrayInfo& left, const ArrayInfo& right) {
  ArrayInfo piece{.shape = Shape(shape.size(), 1)};
  const auto resize = [&](std::size_t axis, std::int64_t size) {
    piece.shape[axis] = std::clamp<std::int64_t>(size, 1, shape[axis]);
  };

  // Whole chunks, or each would be inflated again for every piece of it.
  for (const Shape& chunk : {left.chunk, right.chunk}) {
    for (std::size_t axis = 0; axis < chunk.size(); ++axis)
      resize(axis, std::max(piece.shape[axis], chunk[axis]));
  }
  constexpr std::int64_t kLargestPiece = 1 << 24;
  for (std::size_t axis = 0; piece.size() > kLargestPiece; ++axis)
    resize(axis, kLargestPiece / (piece.size() / piece.shape[axis]));

  // Near a cube if a side stores columns, so that both are read in long runs; otherwise whole rows.
  constexpr std::int64_t kCube = 1 << 20;
  for (int round = 0; round < 20 && (left.column_major || right.column_major); ++round) {
    for (std::size_t axis = 0; axis < shape.size() && piece.size() < kCube; ++axis)
      resize(axis, 2 * piece.shape[axis]);
  }
  for (std::size_t axis = shape.size(); axis-- > 0 && piece.size() < kPiece;)
    resize(axis, kPiece / piece.size() * piece.shape[axis]);
  return piece.shape;
}

}  // namespace isobit::diagnose
