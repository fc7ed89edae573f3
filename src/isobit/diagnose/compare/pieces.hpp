#pragma once

#include <functional>

#include "isobit/diagnose/compare/tally.hpp"
#include "isobit/io/arrays/array_file.hpp"

namespace isobit::diagnose {

/// How many values to read at a time: few enough for both sides' to stay in the cache.
inline constexpr std::int64_t kPiece = 1 << 15;

/// A box that tiles `shape` and that both arrays can be read in quickly.
Shape piece_shape(const Shape& shape, const ArrayInfo& left, const ArrayInfo& right);

/// How many threads it is worth reading both arrays with.
int most_readers(const ArrayInfo& left, const ArrayInfo& right);

/// Calls `add(part, piece)` for each of `count` pieces of `size` values on up to `most_threads` threads, and
/// merges their parts into `tally`, which starts empty.
void tally_pieces(Tally& tally, std::int64_t count, std::int64_t size, int most_threads,
                  const std::function<void(Tally& part, std::int64_t piece)>& add);

}  // namespace isobit::diagnose
