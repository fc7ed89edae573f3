#include "isobit/io/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

#include "isobit/compute/errors.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/compute/tasks.hpp"
#include "isobit/io/binary_file.hpp"

namespace isobit {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const BinaryFile file(path);
  const off_t length = lseek(file.descriptor(), 0, SEEK_END);
  void* start = length > 0 ? mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file.descriptor(), 0) : nullptr;
  if (length < 0 || start == MAP_FAILED)
    throw InputError({path.string()}, "cannot be read: " + std::generic_category().message(errno));
  bytes_ = {static_cast<std::byte*>(start), static_cast<std::size_t>(length)};
}

MappedFile::~MappedFile() { munmap(bytes_.data(), bytes_.size()); }

FileStamp MappedFile::stamp(const Device& host, std::uint64_t most) const {
  constexpr std::size_t kPiece = std::size_t{4} << 20;
  const std::size_t length = std::min<std::uint64_t>(most, bytes_.size());
  std::vector<XXH128_hash_t> hashes(pieces(length, kPiece));
  for_each_task(host, std::ssize(hashes), [&](std::int64_t index, int /*worker*/) {
    const std::span piece = bytes_.subspan(index * kPiece, std::min(kPiece, length - index * kPiece));
    hashes[index] = XXH3_128bits(piece.data(), piece.size());
    // Or the whole file would count as this process's memory.
    madvise(piece.data(), piece.size(), MADV_DONTNEED);
  });
  const XXH128_hash_t hash =
      hashes.size() == 1 ? hashes[0] : XXH3_128bits(hashes.data(), std::span(hashes).size_bytes());
  return {length, {hash.low64, hash.high64}};
}

FileStamp stamp_of(const std::filesystem::path& path, const Device& host, std::uint64_t most) {
  return MappedFile(path).stamp(host, most);
}

void flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = file < 0 || fsync(file) != 0 ? errno : 0;
  close(file);
  // EINVAL is from a file system that cannot do this for folders.
  if (error != 0 && error != EINVAL)
    throw RunError("cannot write " + path.string() + ": " + std::generic_category().message(error));
}

}  // namespace isobit
