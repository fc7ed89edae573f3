#include "isobit/io/binary_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "isobit/compute/errors.hpp"

namespace isobit {

BinaryFile::BinaryFile(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0)
    throw InputError({path.string()}, "cannot be read: " + std::generic_category().message(errno));
}

BinaryFile::~BinaryFile() { close(descriptor_); }

bool BinaryFile::read(std::int64_t offset, std::span<std::byte> room) const {
  // One call gives 2 GB at most.
  while (!room.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(pread(descriptor_, room.data(), room.size(), offset));
    if (count <= 0) return false;
    offset += count;
    room = room.subspan(count);
  }
  return true;
}

}  // namespace isobit
