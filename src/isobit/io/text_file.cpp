#include "isobit/io/text_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "isobit/compute/errors.hpp"

namespace isobit {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string read_text_file(const std::filesystem::path& path) {
  constexpr std::size_t kMostBytes = std::size_t{256} << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  // By blocks, since a pipe has no size.
  for (std::array<char, 1 << 16> block; file.read(block.data(), block.size()) || file.gcount() > 0;) {
    text.append(block.data(), file.gcount());
    if (text.size() > kMostBytes)
      throw InputError({path.string()}, "is larger than 256 MiB, the most that is read as text");
  }
  if (!file.eof()) throw InputError({path.string()}, "cannot be read: " + last_error());
  return text;
}

void append_to_file(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  file << text;
  file.close();
  if (!file) throw RunError("cannot write " + path.string() + ": " + last_error());
}

}  // namespace isobit
