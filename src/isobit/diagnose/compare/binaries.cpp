#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "isobit/diagnose/compare/file_pair.hpp"
#include "isobit/diagnose/compare/pieces.hpp"

namespace isobit::diagnose {
namespace {

// Calls `visit(position, left, right)` on what both files hold, a piece at a time, while it returns true.
template <class T, class Visit>
void for_each_piece(const FilePair& pair, std::int64_t count, const Visit& visit) {
  std::ifstream left(pair.left, std::ios::binary);
  std::ifstream right(pair.right, std::ios::binary);
  const auto read = [](std::ifstream& file, const std::filesystem::path& path, std::int64_t size) {
    std::vector<T> values(size);
    if (!file.read(reinterpret_cast<char*>(values.data()), size * sizeof(T)))
      throw InputError({path.string()}, "cannot be read");
    return values;
  };
  for (std::int64_t position = 0; position < count; position += kPiece) {
    const std::int64_t size = std::min(kPiece, count - position);
    if (!visit(position, read(left, pair.left, size), read(right, pair.right, size))) return;
  }
}

template <class T>
void compare_floats(const FilePair& pair, std::int64_t count, Tally& tally) {
  for_each_piece<T>(pair, count,
                    [&](std::int64_t position, const std::vector<T>& a, const std::vector<T>& b) {
                      for (std::int64_t i = 0; i < std::ssize(a); ++i)
                        tally.add_reals(position + i, 0, a[i], b[i]);
                      return true;
                    });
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
  if (bytes == 4) return compare_floats<float>(pair, count, result.tally);
  if (bytes == 8) return compare_floats<double>(pair, count, result.tally);
  for_each_piece<char>(
      pair, count, [&](std::int64_t position, const std::vector<char>& a, const std::vector<char>& b) {
        if (a == b) return true;
        result.mismatch = fmt::format(
            "differs from byte {} on; if it holds bare floats, give --raw float32 or --raw float64",
            position + (std::ranges::mismatch(a, b).in1 - a.begin()));
        return false;
      });
}

}  // namespace isobit::diagnose
