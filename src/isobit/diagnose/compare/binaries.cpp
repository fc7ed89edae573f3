#include <fmt/format.h>

#include <algorithm>

#include "isobit/compute/device.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/diagnose/compare/file_pair.hpp"
#include "isobit/diagnose/compare/pieces.hpp"
#include "isobit/io/binary_file.hpp"

namespace isobit::diagnose {
namespace {

struct RawFile {
  std::filesystem::path path;
  BinaryFile file{path};

  // One piece of the first `count` values.
  template <class T>
  std::vector<T> read(std::int64_t piece, std::int64_t count) const {
    std::vector<T> values(std::min(kPiece, count - piece * kPiece));
    if (!file.read(piece * kPiece * sizeof(T), std::as_writable_bytes(std::span(values))))
      throw InputError({path.string()}, "cannot be read");
    return values;
  }
};

template <class T>
void compare_floats(const RawFile& left, const RawFile& right, std::int64_t count, Tally& tally) {
  tally_pieces(tally, pieces(count, kPiece), kPiece, default_threads(), [&](Tally& part, std::int64_t piece) {
    const auto widened = [&](const RawFile& side) {
      const std::vector<T> values = side.read<T>(piece, count);
      return std::vector<double>(values.begin(), values.end());
    };
    part.add_reals(piece * kPiece, widened(left), widened(right));
  });
}

std::string first_difference(const RawFile& left, const RawFile& right, std::int64_t count) {
  for (std::int64_t piece = 0; piece < pieces(count, kPiece); ++piece) {
    const std::vector<char> a = left.read<char>(piece, count);
    const std::vector<char> b = right.read<char>(piece, count);
    if (a == b) continue;
    return fmt::format(
        "differs from byte {} on; if it holds bare floats, give --raw float32 or --raw float64",
        piece * kPiece + (std::ranges::mismatch(a, b).in1 - a.begin()));
  }
  return "";
}

}  // namespace

void compare_binaries(const FilePair& pair) {
  const auto left_size = static_cast<std::int64_t>(std::filesystem::file_size(pair.left));
  const auto right_size = static_cast<std::int64_t>(std::filesystem::file_size(pair.right));
  const int bytes = std::max(pair.options.raw_bytes, 1);
  if (left_size % bytes != 0 || right_size % bytes != 0) {
    throw InputError({(left_size % bytes != 0 ? pair.left : pair.right).string()},
                     fmt::format("is not a whole number of {}-byte floats, as --raw says", bytes));
  }
  if (left_size + right_size == 0) return;
  const std::int64_t count = std::min(left_size, right_size) / bytes;
  ArrayComparison& result =
      pair.add(bytes == 1 ? "bytes" : "array", bytes == 1 ? "binary" : fmt::format("float{}", 8 * bytes));
  result.shape = Shape{count};
  result.tally = Tally(pair.options.tolerance, bytes);
  if (left_size != right_size)
    result.mismatch = fmt::format("the sizes differ: {} bytes against {}", left_size, right_size);
  const RawFile left{pair.left};
  const RawFile right{pair.right};
  if (bytes == 4) return compare_floats<float>(left, right, count, result.tally);
  if (bytes == 8) return compare_floats<double>(left, right, count, result.tally);
  if (std::string where = first_difference(left, right, count); !where.empty())
    result.mismatch = std::move(where);
}

}  // namespace isobit::diagnose
