#include "isobit/diagnose/compare/pieces.hpp"

#include <algorithm>

#include "isobit/compute/tasks.hpp"

namespace isobit::diagnose {
namespace {

// Of each side, over all threads.
constexpr std::int64_t kMostValuesHeld = 1 << 24;

int threads_for(std::int64_t count, std::int64_t size, int most_threads) {
  constexpr std::int64_t kValuesWorthAThread = 1 << 19;
  const std::int64_t useful = std::min(kMostValuesHeld / size, count * size / kValuesWorthAThread);
  if (useful < 2) return 1;
  // A thread's stack and heap count towards `ulimit -v`.
  const auto fitting = static_cast<std::int64_t>(Device::cpu().available_bytes() >> 28);
  return static_cast<int>(std::clamp<std::int64_t>(std::min(useful, fitting), 1, most_threads));
}

}  // namespace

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
  for (std::size_t axis = 0; piece.size() > kMostValuesHeld; ++axis)
    resize(axis, kMostValuesHeld / (piece.size() / piece.shape[axis]));

  // Near a cube if a side stores columns, so that both are read in long runs; otherwise whole rows.
  constexpr std::int64_t kCube = 1 << 20;
  for (int round = 0; round < 20 && (left.column_major || right.column_major); ++round) {
    for (std::size_t axis = 0; axis < shape.size() && piece.size() < kCube; ++axis)
      resize(axis, 2 * piece.shape[axis]);
  }
  // One chunk can be read as it is stored.
  if (piece.shape == left.chunk && piece.size() >= kPiece / 8) return piece.shape;
  for (std::size_t axis = shape.size(); axis-- > 0 && piece.size() < kPiece;)
    resize(axis, kPiece / piece.size() * piece.shape[axis]);
  return piece.shape;
}

int most_readers(const ArrayInfo& left, const ArrayInfo& right) {
  // HDF5 hands out chunks to one thread at a time, and a longer queue for it only moves more slowly.
  constexpr int kMostForChunks = 4;
  return left.chunk.empty() && right.chunk.empty() ? default_threads()
                                                   : std::min(default_threads(), kMostForChunks);
}

void tally_pieces(Tally& tally, std::int64_t count, std::int64_t size, int most_threads,
                  const std::function<void(Tally& part, std::int64_t piece)>& add) {
  // Apart, or the threads would fight over the lines of the cache.
  struct alignas(128) Part {
    Tally tally;
  };
  const int threads = threads_for(count, size, most_threads);
  std::vector<Part> parts(threads, {tally});
  for_each_task(Device::cpu(threads), count,
                [&](std::int64_t piece, int worker) { add(parts[worker].tally, piece); });
  for (const Part& part : parts) tally.merge(part.tally);
}

}  // namespace isobit::diagnose
