#include "isobit/run/same_input.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <optional>

#include "isobit/io/fingerprint.hpp"
#include "isobit/io/mapped_file.hpp"

namespace isobit {
namespace {

// The lowest rank whose value is not that of the first.
template <class T>
std::optional<std::ptrdiff_t> odd_rank(const T& mine, const Ranks& ranks) {
  const std::vector<T> all = ranks.gather_each(mine);
  const auto odd = std::ranges::find_if(all, [&](const T& value) { return value != all.front(); });
  return odd == all.end() ? std::nullopt : std::optional(odd - all.begin());
}

// Without the device's number, which a shared file system has anew on each node.
std::array<std::int64_t, 4> identity_of(const std::filesystem::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return {};
  return {static_cast<std::int64_t>(file.st_ino), file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
}

}  // namespace

void require_same_case(const Setting& root, const Ranks& ranks) {
  if (ranks.count() == 1) return;
  std::array<char, 32> digits{};
  Fingerprint().finish(root.value()).copy(digits.data(), digits.size());
  if (const auto rank = odd_rank(digits, ranks)) {
    throw InputError({root.location().file},
                     fmt::format("rank {} has read another case than rank 0; keep the case in a folder that "
                                 "all nodes share, or copy it to each again",
                                 *rank));
  }
}

void require_same_file(const std::filesystem::path& path, const Device& host) {
  if (!odd_rank(identity_of(path), host.ranks())) return;
  const FileStamp stamp = is_regular_file(path) ? stamp_of(path, host) : FileStamp{};
  if (const auto rank = odd_rank(stamp, host.ranks())) {
    throw InputError({path.string()},
                     fmt::format("rank {} does not have the same file as rank 0; keep it in a folder that "
                                 "all nodes share, or copy it to each again",
                                 *rank));
  }
}

void require_same_files(const Setting& root, const Device& host) {
  for (const auto& [name, path] : root.files_named()) require_same_file(path, host);
}

}  // namespace isobit
