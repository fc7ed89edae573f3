#pragma once

#include "isobit/io/arrays/array_file.hpp"

namespace isobit::diagnose {

/// How many values to read at a time: few enough for both sides' to stay in the cache.
inline constexpr std::int64_t kPiece = 1 << 15;

/// A box that tiles `shape` and that both arrays can be read in quickly.
Shape piece_shape(const Shape& shape, const ArrayInfo& left, const ArrayInfo& right);

}  // namespace isobit::diagnose
